#include <algorithm>

#include "analysis/scores/products.h"
#include "analysis/spectrum/priors.h"
#include "core/error.h"
#include "plan/selection.h"
#include "quantities/spectrum.h"
#include "tasks/spectra/spectrum_cost.h"
#include "tasks/spectra/spectrum_outputs.h"

namespace abstrata {
namespace {

struct SpectrumKeys {
  static constexpr auto table = "spectrum";
  void declare(Keys& keys) {
    std::vector<std::string> priors = prior_names();
    priors.emplace_back("none");
    keys.add("matrix", moment, "whose spectrum to take",
             {.words = {"correlation", "covariance"}, .implied = "correlation"});
    keys.add("components", components, "how many to store",
             {.bounds = {1, longest_spectrum_side}, .implied = 20});
    const size_t two = std::min<size_t>(2, components);
    keys.add("projections", projections, two, "onto how many components to project the rows",
             {.bounds = {0, components}, .implied = two});
    keys.add("shuffles", shuffles, "draws behind the threshold; by default 99, or 19 if large",
             {.bounds = {0, 1e6}});
    keys.add("precision_penalty", penalty, "above 0, also estimate the precision matrix",
             {.bounds = {0, 1e100}, .implied = 0});
    keys.add("prior", prior_name, "also estimate the top component under this prior",
             {.words = priors, .implied = "none"});
    keys.add("prior_strength", prior_strength, "by default chosen on held-out rows",
             {.bounds = {0, 1e6}});
    if (prior_name != "none") prior = {prior_named(prior_name), prior_strength};
  }

  SecondMoment moment = SecondMoment::correlation;
  size_t components = 20;
  size_t projections = 2;
  std::optional<size_t> shuffles;
  double penalty = 0;
  std::string prior_name = "none";
  std::optional<double> prior_strength;
  std::optional<PriorOptions> prior;  ///< The last two together.
};

MatrixSize matrix_size_of(const Layer& layer) {
  MatrixSize size{static_cast<double>(layer.facts.rows), static_cast<double>(layer.facts.columns)};
  size.recording = layer.facts.recording;
  if (layer.facts.binary) {
    size.entries = MatrixSize::Entries::bits;
  } else if (layer.place.layer == 0) {
    Checkpoint unsaved;  // Data sets are held from planning on.
    size.entries = MatrixSize::entries_of(*layer.samples({{}, unsaved}));
  }
  return size;
}

/// Both defaults give a test at exactly 5%. More shuffles steady the threshold, which matters less
/// as the matrix grows and its top eigenvalue varies less.
size_t default_shuffles(MatrixSize size) {
  return size.rows * size.columns * std::min(size.rows, size.columns) <= 1e9 ? 99
                                                                             : least_null_draws;
}

void add_spiked_fit(Outputs& outputs, const Spectrum& found, double variance) {
  const SpikedFit fit = fit_spiked_model(found);
  if (std::isnan(fit.noise)) return;
  outputs.scalars.push_back(spectrum::noise(fit.noise * variance));
  outputs.scalars.push_back(spectrum::bulk_distance(fit.bulk_distance));
  const Flag flag = fit.bulk_fits ? Flag::none : Flag::unidentified;
  for (size_t k = 0; k < std::min(fit.strengths.size(), found.components.rows); ++k) {
    outputs.scalars.push_back(spectrum::strength.at(k + 1, fit.strengths[k], flag));
    outputs.scalars.push_back(spectrum::overlap.at(k + 1, fit.overlaps[k], flag));
  }
}

void add_prior_component(Outputs& outputs, const PriorComponent& found, Prior prior) {
  const auto entries = std::ranges::count_if(found.component, [](double x) { return x != 0; });
  if (prior != Prior::non_negative)
    outputs.scalars.push_back(spectrum::prior_strength(found.strength));
  outputs.scalars.push_back(spectrum::prior_variance(found.variance));
  outputs.scalars.push_back(spectrum::prior_entries(entries));
  outputs.arrays.insert({spectrum::prior_component(found.component),
                         spectrum::prior_strengths(found.strengths),
                         spectrum::prior_held_out(found.held_out)});
}

Outputs run_spectrum(const Samples& samples, const SpectrumKeys& keys,
                     const SpectrumOptions& options, RandomKey key, Checkpoint& checkpoint) {
  const Scaling scaling = scaling_of(samples, keys.moment);
  const std::vector<size_t> constant = scaling.constant_columns();
  Outputs outputs{{spectrum::constant_columns(constant.size())},
                  {spectrum::constant_positions(constant)}};
  if (scaling.kept.empty()) {
    outputs.scalars.push_back(spectrum::eigen.signals(0));
    if (options.shuffles > 0) outputs.scalars.push_back(spectrum::significant(0));
    return outputs;
  }
  Spectrum found;
  PriorComponent under_prior;
  const auto tracked = checkpoint.track("spectrum task", found, under_prior);
  if (found.rows == 0)
    found = measure_spectrum(samples, scaling, options, key.with("shuffles"), checkpoint);
  if (keys.prior && under_prior.component.empty()) {
    under_prior = top_component_under(samples, *keys.prior, key.with("held out"), checkpoint);
  }
  Matrix<double> projections =
      project_scores(samples, scaling, found.components,
                     std::min(keys.projections, found.components.rows), checkpoint);
  if (keys.penalty > 0) {
    outputs.arrays.insert(
        spectrum::precision(regularised_precision(samples, scaling, keys.penalty, checkpoint)));
  }

  const double variance = scaling.unit * scaling.unit;
  outputs.scalars.push_back(spectrum::top(found.eigenvalues[0] * variance));
  add_spectrum_outputs(outputs, spectrum::eigen, found, scaling);
  if (options.shuffles > 0)
    outputs.scalars.push_back(spectrum::significant(found.count_above(found.threshold())));
  add_spiked_fit(outputs, found, variance);
  if (keys.prior) add_prior_component(outputs, under_prior, keys.prior->prior);
  for (double& value : projections.values) value *= scaling.unit;
  if (projections.columns > 0) outputs.arrays.insert(spectrum::projections(as_series(projections)));
  return outputs;
}

void check_spectrum_size(const Layer& layer, const SpectrumKeys& keys) {
  const size_t rows = layer.facts.rows;
  const size_t columns = layer.facts.columns;
  const bool holds_out = keys.prior && keys.prior->chooses_strength();
  if (const size_t least = holds_out ? least_rows_for_prior : 2; rows < least) {
    refuse("{} takes at least {} rows, and '{}' has {}. {}",
           holds_out ? "choosing a prior's strength" : "a spectrum", least, layer.place.data, rows,
           holds_out ? "Set spectrum.prior_strength."
                     : "Rows are samples: check which way round the matrix is.");
  }
  const bool needs_square = keys.prior || keys.penalty > 0;
  if ((needs_square ? columns : std::min(rows, columns)) > longest_spectrum_side) {
    refuse("'{}' has {} rows and {} columns, and {} is limited to {} {}. Keep fewer.",
           layer.place.data, rows, columns,
           needs_square ? "a prior or a precision matrix" : "a spectrum", longest_spectrum_side,
           needs_square ? "columns" : "on the shorter side");
  }
}

Task spectrum_task(const Layer& layer, SpectrumKeys keys, const Definition& definition) {
  check_spectrum_size(layer, keys);
  const size_t columns = layer.facts.columns;
  const MatrixSize size = matrix_size_of(layer);
  const SpectrumOptions options{
      std::min({keys.components, columns, layer.facts.rows}),
      keys.shuffles.value_or(default_shuffles(size)),
      layer.facts.recording ? Rearrangement::circular_shift : Rearrangement::shuffle};
  keys.projections = std::min(keys.projections, options.components);

  // Each version changed only some kinds of matrix, and the others keep their results.
  const bool turns = turns_groups_of_columns(layer.facts.rows, columns);
  Task task = task_on(layer, "spectrum", turns ? 3 : layer.facts.binary ? 1 : 2);
  // Asking for more components or a prior must not move the threshold.
  const RandomKey key = task.definition.digest();
  task.definition.with(definition).with("shuffles drawn", options.shuffles);
  task.capacity = {spectrum::kind.scalars(options.components),
                   {spectrum::constant_positions.room({columns})}};
  reserve_spectrum_outputs(task.capacity, spectrum::eigen, columns, options);
  auto& arrays = task.capacity.arrays;
  if (keys.projections > 0)
    arrays.insert(spectrum::projections.room({keys.projections, layer.facts.rows}));
  task.cost = spectrum_cost(size, options.components, options.shuffles);
  task.cost.seconds += projection_seconds(size, keys.projections);
  task.cost.bytes += 16 * size.rows * keys.projections;
  if (keys.penalty > 0) {
    arrays.insert(spectrum::precision.room({columns, columns}));
    task.cost.seconds += precision_seconds(size);
  }
  if (keys.prior) {
    keys.prior->recording = layer.facts.recording;
    arrays.insert({spectrum::prior_component.room({columns}),
                   spectrum::prior_strengths.room({most_prior_strengths}),
                   spectrum::prior_held_out.room({most_prior_strengths})});
    task.cost.seconds += prior_seconds(size, keys.prior->chooses_strength());
  }
  if (keys.prior || keys.penalty > 0) task.cost.bytes += 32 * size.columns * size.columns;
  task.run = [layer, keys, options, key](const TaskContext& context) {
    return run_spectrum(*layer.samples(context), keys, options, key, context.checkpoint);
  };
  return task;
}

void plan_spectra(Study& study) {
  const Settings table = study.settings.table("spectrum");
  const auto keys = read_keys<SpectrumKeys>(table);
  if (keys.shuffles) require_null_draws(table, "shuffles", *keys.shuffles, true);
  if (keys.prior_strength && (!keys.prior || keys.prior->prior == Prior::non_negative)) {
    table.reject(
        "prior_strength",
        "only the priors 'sparse' and 'large-entries' have a strength. Set `prior` to one.");
  }
  for (const Layer& layer : layers_to_measure(study, "spectrum", Measures::any_matrix)) {
    study.plan.add(spectrum_task(layer, keys, definition_of(keys)));
  }
}

const Registered<Planner> spectrum_planner([] {
  return Planner{Stage::analyses,
                 "spectrum",
                 plan_spectra,
                 {keys_of<SpectrumKeys>()},
                 {"Compares the correlation spectrum of a file's columns with that of noise.",
                  "session.mat:/rates --recording"}};
});

}  // namespace
}  // namespace abstrata
