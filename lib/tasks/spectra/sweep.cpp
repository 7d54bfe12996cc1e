// [sweep.NAME]: how well each estimator finds a planted direction.

#include <algorithm>

#include "analysis/algebra/vectors.h"
#include "analysis/planted/direction.h"
#include "analysis/spectrum/priors.h"
#include "analysis/spectrum/spectrum.h"
#include "analysis/spectrum/theory.h"
#include "plan/study.h"
#include "quantities/relations.h"
#include "quantities/sweep.h"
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

struct SweepKeys {
  static constexpr auto table = "sweep.NAME";
  void declare(Keys& keys) {
    keys.add("columns", columns, "of each sample", {.bounds = {2, longest_spectrum_side}});
    keys.add("entries", entries, std::min<size_t>(10, columns),
             "of a planted direction that is not dense", {.bounds = {1, columns}});
    keys.add("draws", draws, "from the posterior, for beta-1", {.bounds = {20, 1e6}});
    keys.add(
        "r", r, "noise levels: columns over rows",
        {.bounds = {1e-6, static_cast<double>(columns) / least_rows_for_prior}, .required = true});
    keys.add("s", s, "strengths",
             {.bounds = {0, 1e6}, .required = true, .applies = !has_potential});
    keys.add("planted", planted, "kinds of direction", {.words = planted_names()});
    keys.add("estimators", estimators, "how to find it", {.words = estimator_names()});
  }

  bool has_potential = false;
  size_t columns = 1000;
  size_t entries = 10;
  size_t draws = 200;
  std::vector<double> r;
  std::vector<double> s;
  std::vector<std::string> planted{"dense"};
  std::vector<std::string> estimators{"plain"};
};

struct PotentialKeys {
  static constexpr auto table = "sweep.NAME.potential";
  void declare(Keys& keys) {
    keys.add("a", potential.a, "the factor of x", {.bounds = {-10, 10}});
    keys.add("b", potential.b, "the factor of x squared", {.bounds = {-0.49, 100}});
    keys.add("c", potential.c, "the factor of the size of x", {.bounds = {-10, 10}});
  }

  Potential potential{0, 0, 0};
};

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
  std::string item() const { return SweepCoordinates{planted, estimator, s, r}.item(); }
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
            {sweep::top(top.values[0] * scaling.unit * scaling.unit),
             sweep::theory_top(spiked_eigenvalue(point.s, point.true_r()))}};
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
  return single_direction(found.component, {sweep::prior_strength(found.strength)});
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
  if (batches == 1) return sweep::overlap(mean);
  return sweep::overlap(mean,
                        std::sqrt(std::max(0.0, squares / batches - mean * mean) / (batches - 1)));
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
  Outputs outputs{{sweep::r(point.true_r()), sweep::s(point.s),
                   mean_squared_overlap(estimate.directions, planted),
                   sweep::theory_overlap(spiked_overlap(point.s, point.true_r()))}};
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
  task.capacity.scalars = sweep::kind.scalars();
  task.cost = sweep_cost(point);
  task.run = [point, samples_key](const TaskContext& context) {
    return run_sweep_point(point, samples_key, context);
  };
  return task;
}

std::vector<SweepPoint> read_sweep_points(const Settings& table) {
  const auto keys = read_keys(table, SweepKeys{.has_potential = table.has("potential")});
  std::vector<std::pair<double, Potential>> strengths;
  strengths.reserve(keys.s.size());
  for (const double s : keys.s) strengths.emplace_back(s, spike_potential(s));
  if (keys.has_potential) {
    if (table.has("s"))
      table.reject("s", "the potential already sets the strength. Remove one of the two.");
    const Potential potential = read_keys<PotentialKeys>(table.table("potential")).potential;
    strengths.emplace_back(std::round(spike_strength_of(potential) * 1e6) / 1e6 + 0.0, potential);
  }
  const double count =
      1.0 * keys.r.size() * strengths.size() * keys.planted.size() * keys.estimators.size();
  if (count == 0 || count > 1e6) {
    table.reject("", fmt::format("the lists make {} points. Give from 1 to a million.", count));
  }
  std::vector<SweepPoint> points;
  for (const std::string& kind : keys.planted) {
    for (const auto& [s, potential] : strengths) {
      for (const double r : keys.r) {
        for (const std::string& estimator : keys.estimators) {
          points.push_back(
              {keys.columns, keys.entries, keys.draws, kind, estimator, s, potential, r});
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

const Registered<Planner> sweep_planner([] {
  return Planner{
      Stage::rest, "sweep", plan_sweeps, {keys_of<SweepKeys>(), keys_of<PotentialKeys>()}};
});

}  // namespace
}  // namespace abstrata
