#include <algorithm>

#include "analysis/spectrum/priors.h"
#include "analysis/spectrum/products.h"
#include "core/error.h"
#include "plan/study.h"
#include "tasks/spectra/spectrum_cost.h"
#include "tasks/spectra/spectrum_outputs.h"

namespace abstrata {
namespace {

struct SpectrumSettings {
  SecondMoment moment = SecondMoment::correlation;
  size_t components = 0;
  size_t projections = 0;
  std::optional<size_t> shuffles;  ///< Else by the size of the matrix.
  double penalty = 0;              ///< 0 for no precision matrix.
  std::optional<PriorOptions> prior;
};

std::optional<PriorOptions> read_spectrum_prior(const Settings& table) {
  std::vector<std::string> names = prior_names();
  names.emplace_back("none");
  const std::string name = table.choice("prior", "none", names);
  std::optional<double> strength;
  if (table.has("prior_strength")) {
    if (name == "none" || prior_named(name) == Prior::non_negative) {
      table.reject(
          "prior_strength",
          "only the priors 'sparse' and 'large-entries' have a strength. Set `prior` to one.");
    }
    strength = table.real("prior_strength", Settings::required, {0, 1e6});
  }
  if (name == "none") return {};
  return PriorOptions{prior_named(name), strength};
}

SpectrumSettings read_spectrum_settings(const Settings& table) {
  SpectrumSettings settings;
  if (table.choice("matrix", "correlation", {"correlation", "covariance"}) == "covariance") {
    settings.moment = SecondMoment::covariance;
  }
  const int64_t components = table.integer("components", 20, {1, longest_spectrum_side});
  settings.components = components;
  settings.projections =
      table.integer("projections", std::min<int64_t>(2, components), {0, components});
  if (table.has("shuffles")) settings.shuffles = read_null_draws(table, "shuffles", -1, true);
  settings.penalty = table.real("precision_penalty", 0, {0, 1e100});
  settings.prior = read_spectrum_prior(table);
  return settings;
}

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

void add_spiked_fit(Outputs& outputs, const Spectrum& spectrum, double variance) {
  const SpikedFit fit = fit_spiked_model(spectrum);
  if (std::isnan(fit.noise)) return;
  outputs.scalars.push_back({"spectrum.noise", fit.noise * variance});
  outputs.scalars.push_back({"spectrum.bulk_distance", fit.bulk_distance});
  const Flag flag = fit.bulk_fits ? Flag::none : Flag::unidentified;
  for (size_t k = 0; k < std::min(fit.strengths.size(), spectrum.components.rows); ++k) {
    outputs.scalars.push_back(
        {"spectrum.strength", fit.strengths[k], NAN, flag, std::to_string(k + 1)});
    outputs.scalars.push_back(
        {"spectrum.overlap", fit.overlaps[k], NAN, flag, std::to_string(k + 1)});
  }
}

void add_prior_component(Outputs& outputs, const PriorComponent& found, Prior prior) {
  const auto entries = std::ranges::count_if(found.component, [](double x) { return x != 0; });
  if (prior != Prior::non_negative)
    outputs.scalars.push_back({"spectrum.prior_strength", found.strength});
  outputs.scalars.push_back({"spectrum.prior_variance", found.variance});
  outputs.scalars.push_back({"spectrum.prior_entries", static_cast<double>(entries)});
  outputs.arrays["prior_component"] = Array(found.component);
  outputs.arrays["prior_strengths"] = Array(found.strengths);
  outputs.arrays["prior_held_out"] = Array(found.held_out);
}

Outputs run_spectrum(const Samples& samples, const SpectrumSettings& settings,
                     const SpectrumOptions& options, RandomKey key, Checkpoint& checkpoint) {
  const Scaling scaling = scaling_of(samples, settings.moment);
  const std::vector<size_t> constant = scaling.constant_columns();
  Outputs outputs{
      {{"spectrum.constant_columns", static_cast<double>(constant.size())}},
      {{"constant_columns", Array(std::vector<int64_t>(constant.begin(), constant.end()))}}};
  if (scaling.kept.empty()) {
    outputs.scalars.push_back({"spectrum.signals", 0});
    if (options.shuffles > 0) outputs.scalars.push_back({"spectrum.significant", 0});
    return outputs;
  }
  Spectrum spectrum;
  PriorComponent under_prior;
  const auto tracked = checkpoint.track("spectrum task", spectrum, under_prior);
  if (spectrum.rows == 0)
    spectrum = measure_spectrum(samples, scaling, options, key.with("shuffles"), checkpoint);
  if (settings.prior && under_prior.component.empty()) {
    under_prior = top_component_under(samples, *settings.prior, key.with("held out"), checkpoint);
  }
  Matrix<double> projections =
      project_scores(samples, scaling, spectrum.components,
                     std::min(settings.projections, spectrum.components.rows), checkpoint);
  if (settings.penalty > 0) {
    outputs.arrays["precision"] =
        Array(regularised_precision(samples, scaling, settings.penalty, checkpoint));
  }

  const double variance = scaling.unit * scaling.unit;
  outputs.scalars.push_back({"spectrum.top", spectrum.eigenvalues[0] * variance});
  add_spectrum_outputs(outputs, "spectrum", spectrum, scaling);
  if (options.shuffles > 0) {
    outputs.scalars.push_back(
        {"spectrum.significant", static_cast<double>(spectrum.count_above(spectrum.threshold()))});
  }
  add_spiked_fit(outputs, spectrum, variance);
  if (settings.prior) add_prior_component(outputs, under_prior, settings.prior->prior);
  for (double& value : projections.values) value *= scaling.unit;
  if (projections.columns > 0) outputs.arrays["projections"] = series_array(projections);
  return outputs;
}

void check_spectrum_size(const Layer& layer, const SpectrumSettings& settings) {
  const size_t rows = layer.facts.rows;
  const size_t columns = layer.facts.columns;
  const bool holds_out = settings.prior && settings.prior->chooses_strength();
  if (const size_t least = holds_out ? least_rows_for_prior : 2; rows < least) {
    refuse("{} takes at least {} rows, and '{}' has {}. {}",
           holds_out ? "choosing a prior's strength" : "a spectrum", least, layer.place.data, rows,
           holds_out ? "Set spectrum.prior_strength."
                     : "Rows are samples: check which way round the matrix is.");
  }
  const bool needs_square = settings.prior || settings.penalty > 0;
  if ((needs_square ? columns : std::min(rows, columns)) > longest_spectrum_side) {
    refuse("'{}' has {} rows and {} columns, and {} is limited to {} {}. Keep fewer.",
           layer.place.data, rows, columns,
           needs_square ? "a prior or a precision matrix" : "a spectrum", longest_spectrum_side,
           needs_square ? "columns" : "on the shorter side");
  }
}

Task spectrum_task(const Layer& layer, SpectrumSettings settings, const Definition& definition) {
  check_spectrum_size(layer, settings);
  const size_t columns = layer.facts.columns;
  const MatrixSize size = matrix_size_of(layer);
  const SpectrumOptions options{
      std::min({settings.components, columns, layer.facts.rows}),
      settings.shuffles.value_or(default_shuffles(size)),
      layer.facts.recording ? Rearrangement::circular_shift : Rearrangement::shuffle};
  settings.projections = std::min(settings.projections, options.components);

  Task task = task_on(layer, "spectrum", 1);
  // Asking for more components or a prior must not move the threshold.
  const RandomKey key = task.definition.digest();
  task.definition.with(definition).with("shuffles drawn", options.shuffles);
  task.capacity = {8 + 2 * options.components, {{"constant_columns", {Element::int64, {columns}}}}};
  reserve_spectrum_outputs(task.capacity, columns, options);
  auto& arrays = task.capacity.arrays;
  if (settings.projections > 0)
    arrays["projections"] = {Element::float32, {settings.projections, layer.facts.rows}};
  task.cost = spectrum_cost(size, options.components, options.shuffles);
  task.cost.seconds += projection_seconds(size, settings.projections);
  task.cost.bytes += 16 * size.rows * settings.projections;
  if (settings.penalty > 0) {
    arrays["precision"] = {Element::float64, {columns, columns}};
    task.cost.seconds += precision_seconds(size);
  }
  if (settings.prior) {
    settings.prior->recording = layer.facts.recording;
    arrays["prior_component"] = {Element::float64, {columns}};
    arrays["prior_strengths"] =
        arrays["prior_held_out"] = {Element::float64, {most_prior_strengths}};
    task.cost.seconds += prior_seconds(size, settings.prior->chooses_strength());
  }
  if (settings.prior || settings.penalty > 0) task.cost.bytes += 32 * size.columns * size.columns;
  task.run = [layer, settings, options, key](const TaskContext& context) {
    return run_spectrum(*layer.samples(context), settings, options, key, context.checkpoint);
  };
  return task;
}

void plan_spectra(Study& study) {
  const Settings table = study.settings.table("spectrum");
  const SpectrumSettings settings = read_spectrum_settings(table);
  for (const Layer& layer : layers_to_measure(study, "spectrum", Measures::any_matrix)) {
    study.plan.add(spectrum_task(layer, settings, table.definition()));
  }
}

const Planner spectrum_planner(Stage::analysis, "spectrum", plan_spectra);

}  // namespace
}  // namespace abstrata
