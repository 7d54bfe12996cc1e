// [sweep.NAME]: how well each estimator finds a planted direction.

#include <algorithm>

#include "analysis/spectrum/direction.h"
#include "analysis/spectrum/priors.h"
#include "analysis/spectrum/spectrum.h"
#include "analysis/spectrum/theory.h"
#include "analysis/spectrum/vectors.h"
#include "plan/study.h"
#include "tasks/spectra/spectrum_cost.h"

namespace abstrata {
namespace {

/// In the order of `PlantedKind`.
std::vector<std::string> planted_names() {
  return {"dense", "non-negative", "sparse", "large-entries"};
}

std::vector<std::string> estimator_names() {
  std::vector<std::string> names{"plain", "highest-variance", "beta-1", "beta-infinity"};
  names.insert(names.end(), prior_names().begin(), prior_names().end());
  return names;
}

struct SweepPoint {
  size_t columns = 0;
  size_t entries = 0;
  size_t draws = 0;
  std::string planted;
  std::string estimator;
  double s = 0;
  Potential potential;
  double r = 0;

  size_t rows() const { return std::llround(static_cast<double>(columns) / r); }
  /// `r` after the rows are rounded.
  double true_r() const { return static_cast<double>(columns) / static_cast<double>(rows()); }
  std::string item() const {
    return fmt::format("planted={} estimator={} s={} r={}", planted, estimator, s, r);
  }
};

/// Directions, as rows, and what else the estimator measures.
struct SweepEstimate {
  Matrix<double> directions;
  std::vector<Scalar> scalars;
};

SweepEstimate single_direction(std::vector<double> direction, std::vector<Scalar> scalars = {}) {
  SweepEstimate estimate{Matrix<double>(1, direction.size()), std::move(scalars)};
  estimate.directions.values = std::move(direction);
  return estimate;
}

SweepEstimate estimate_direction(const SweepPoint& point, const Samples& samples,
                                 const TaskContext& context) {
  const auto& matrix = std::get<Matrix<double>>(samples);
  if (point.estimator == "plain") {
    const Scaling scaling = scaling_of(samples, SecondMoment::covariance);
    const Eigenpairs top = top_component(samples, scaling, context.checkpoint);
    return {top.vectors,
            {{"sweep.top", top.values[0] * scaling.unit * scaling.unit},
             {"sweep.theory_top", spiked_eigenvalue(point.s, point.true_r())}}};
  }
  if (point.estimator == "highest-variance") {
    const std::vector<double> inverse_deviations =
        scaling_of(samples, SecondMoment::correlation).scale;
    std::vector<double> column(point.columns);
    column[std::ranges::min_element(inverse_deviations) - inverse_deviations.begin()] = 1;
    return single_direction(column);
  }
  if (point.estimator == "beta-1") {
    return {posterior_directions(matrix, point.potential, point.draws, context.key,
                                 context.checkpoint)};
  }
  if (point.estimator == "beta-infinity") {
    return single_direction(most_likely_direction(matrix, point.potential, context.checkpoint));
  }
  const PriorOptions options{prior_named(point.estimator)};
  const PriorComponent found =
      top_component_under(samples, options, context.key, context.checkpoint);
  if (!options.chooses_strength()) return single_direction(found.component);
  return single_direction(found.component, {{"sweep.prior_strength", found.strength}});
}

/// The mean squared overlap, with an error from ten batches where the directions are a chain's.
Scalar mean_squared_overlap(const Matrix<double>& directions, std::span<const double> planted) {
  const size_t batches = std::min<size_t>(10, directions.rows);
  double sum = 0;
  double squares = 0;
  for (size_t batch = 0; batch < batches; ++batch) {
    const size_t first = batch * directions.rows / batches;
    const size_t last = (batch + 1) * directions.rows / batches;
    double mean = 0;
    for (size_t i = first; i < last; ++i)
      mean += squared_overlap(directions.row(i), planted) / (last - first);
    sum += mean;
    squares += mean * mean;
  }
  const double mean = sum / batches;
  if (batches == 1) return {"sweep.overlap", mean};
  return {"sweep.overlap", mean,
          std::sqrt(std::max(0.0, squares / batches - mean * mean) / (batches - 1))};
}

Outputs run_sweep_point(const SweepPoint& point, RandomKey samples_key,
                        const TaskContext& context) {
  const std::vector<std::string> kinds = planted_names();
  const auto kind =
      static_cast<PlantedKind>(std::ranges::find(kinds, point.planted) - kinds.begin());
  Random random(samples_key);
  const std::vector<double> planted = planted_vector(kind, point.columns, point.entries, random);
  const Samples samples = planted_samples(planted, point.potential, point.rows(),
                                          samples_key.with("rows"), context.checkpoint);
  const SweepEstimate estimate = estimate_direction(point, samples, context);
  Outputs outputs{{{"sweep.r", point.true_r()},
                   {"sweep.s", point.s},
                   mean_squared_overlap(estimate.directions, planted),
                   {"sweep.theory_overlap", spiked_overlap(point.s, point.true_r())}}};
  outputs.scalars.insert(outputs.scalars.end(), estimate.scalars.begin(), estimate.scalars.end());
  for (Scalar& scalar : outputs.scalars) scalar.item = point.item();
  return outputs;
}

Cost sweep_cost(const SweepPoint& point) {
  const MatrixSize size{static_cast<double>(point.rows()), static_cast<double>(point.columns)};
  Cost cost = spectrum_cost(size, 1, 0);
  const double pass = size.rows * (8e-9 + 0.11e-9 * size.columns);
  const double descents = pass * (point.potential.c == 0 ? 120 : 450);
  if (point.estimator == "highest-variance") {
    cost.seconds = pass;
  } else if (point.estimator == "beta-infinity") {
    cost.seconds = descents;
  } else if (point.estimator == "beta-1") {
    cost.seconds = descents + 12 * static_cast<double>(point.draws) * pass;
    cost.bytes += 24 * static_cast<double>(point.draws) * size.columns;
  } else if (point.estimator == "plain") {
    cost.seconds = pass + top_component_seconds(size);
  } else {
    cost.seconds =
        prior_seconds(size, PriorOptions{prior_named(point.estimator)}.chooses_strength());
    cost.bytes += size.bytes() + 32 * size.columns * size.columns;
  }
  cost.seconds += 1e-3 + 5.5e-9 * size.rows * size.columns;
  return cost;
}

Task sweep_task(const std::string& name, const SweepPoint& point, int64_t seed) {
  std::string folder = point.item();
  std::ranges::replace(folder, ' ', ',');
  Task task{"sweep",
            {.data = name, .seed = seed, .width = static_cast<int64_t>(point.columns)},
            fmt::format("/sweeps/{}/{}/seed_{}", name, folder, seed),
            Definition("sweep", 1)};
  const auto [a, b, c] = point.potential;
  task.definition.with("seed", seed)
      .with("columns", point.columns)
      .with("r", point.r)
      .with("s", point.s);
  task.definition.with("planted", point.planted)
      .with("potential", fmt::format("{} {} {}", a, b, c));
  if (point.planted != "dense") task.definition.with("entries", point.entries);
  // Every estimator gets the same samples, so their differences are not those of the draws.
  const RandomKey samples_key = task.definition.digest();
  task.definition.with("estimator", point.estimator);
  if (point.estimator == "beta-1") task.definition.with("draws", point.draws);
  task.capacity.scalars = 6;
  task.cost = sweep_cost(point);
  task.run = [point, samples_key](const TaskContext& context) {
    return run_sweep_point(point, samples_key, context);
  };
  return task;
}

/// Each strength, with the potential that has it.
std::vector<std::pair<double, Potential>> read_sweep_strengths(const Settings& table) {
  std::vector<std::pair<double, Potential>> strengths;
  if (!table.has("potential")) {
    for (const double s : table.reals("s", Settings::required, {0, 1e6}))
      strengths.emplace_back(s, spike_potential(s));
    return strengths;
  }
  if (table.has("s"))
    table.reject("s", "the potential already sets the strength. Remove one of the two.");
  const Settings terms = table.table("potential");
  const Potential potential{terms.real("a", 0, {-10, 10}), terms.real("b", 0, {-0.49, 100}),
                            terms.real("c", 0, {-10, 10})};
  return {{std::round(spike_strength_of(potential) * 1e6) / 1e6 + 0.0, potential}};
}

std::vector<SweepPoint> read_sweep_points(const Settings& table) {
  const int64_t columns = table.integer("columns", 1000, {2, longest_spectrum_side});
  const size_t entries = table.integer("entries", std::min<int64_t>(10, columns), {1, columns});
  const size_t draws = table.integer("draws", 200, {20, 1'000'000});
  const std::vector<double> levels = table.reals(
      "r", Settings::required, {1e-6, static_cast<double>(columns) / least_rows_for_prior});
  const auto strengths = read_sweep_strengths(table);
  const auto kinds = table.choices("planted", std::vector<std::string>{"dense"}, planted_names());
  const auto estimators =
      table.choices("estimators", std::vector<std::string>{"plain"}, estimator_names());
  const double count = 1.0 * levels.size() * strengths.size() * kinds.size() * estimators.size();
  if (count == 0 || count > 1e6) {
    table.reject("", fmt::format("the lists make {} points. Give from 1 to a million.", count));
  }
  std::vector<SweepPoint> points;
  for (const std::string& kind : kinds) {
    for (const auto& [s, potential] : strengths) {
      for (const double r : levels) {
        for (const std::string& estimator : estimators) {
          points.push_back(
              {static_cast<size_t>(columns), entries, draws, kind, estimator, s, potential, r});
        }
      }
    }
  }
  return points;
}

void plan_sweeps(Study& study) {
  const Settings sweeps = study.settings.table("sweep");
  for (const std::string& name : sweeps.names()) {
    for (const SweepPoint& point : read_sweep_points(sweeps.table(name))) {
      for (const int64_t seed : study.seeds) study.plan.add(sweep_task(name, point, seed));
    }
  }
}

const Planner sweep_planner(Stage::other, "sweep", plan_sweeps);

}  // namespace
}  // namespace abstrata
