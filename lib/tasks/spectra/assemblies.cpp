// [assemblies.NAME]: one task finds the assemblies, and one for each epoch follows them there.

#include "analysis/assemblies.h"

#include <algorithm>

#include "tasks/inputs/data_set.h"
#include "tasks/inputs/recording.h"
#include "tasks/spectra/spectrum_cost.h"
#include "tasks/spectra/spectrum_outputs.h"

namespace abstrata {
namespace {

using SharedBins = std::shared_ptr<const BinnedSpikes>;

/// What the tasks of one table share.
struct AssemblyStudy {
  std::string name;
  std::vector<std::string> cells;
  SpectrumOptions options;

  Task task_on_bins(const std::string& kind, int version, const std::string& group,
                    const BinnedSpikes& bins) const {
    Task task{kind,
              {.data = name, .width = std::ssize(cells)},
              fmt::format("/assemblies/{}/{}", name, group),
              Definition(kind, version)};
    task.definition.with("binned spikes", digest_of(bins.activity))
        .with("shifts", options.shuffles);
    return task;
  }

  MatrixSize size_of(const BinnedSpikes& bins) const {
    return {static_cast<double>(bins.starts.size()), static_cast<double>(cells.size()),
            MatrixSize::entries_of(bins.activity), true};
  }
};

void add_dropped_cells(Outputs& outputs, const std::string& quantity, const Scaling& scaling) {
  const std::vector<size_t> dropped = scaling.constant_columns();
  outputs.scalars.push_back({quantity, static_cast<double>(dropped.size())});
  outputs.arrays["dropped_cells"] = Array(std::vector<int64_t>(dropped.begin(), dropped.end()));
}

Outputs find_assemblies(const AssemblyStudy& study, const Samples& activity, RandomKey key,
                        Checkpoint& checkpoint) {
  const Scaling scaling = scaling_of(activity, SecondMoment::correlation);
  const Spectrum spectrum = measure_spectrum(activity, scaling, study.options, key, checkpoint);
  const size_t found = spectrum.count_above(spectrum.threshold());
  Outputs outputs{{{"assemblies.bins", static_cast<double>(spectrum.rows)}},
                  {{"cell_names", Array(study.cells)}}};
  add_dropped_cells(outputs, "assemblies.dropped_cells", scaling);
  add_spectrum_outputs(outputs, "assemblies", spectrum, scaling);
  outputs.scalars.push_back({"assemblies.count", static_cast<double>(found)});

  Matrix<double> weights(std::min(found, spectrum.components.rows), study.cells.size());
  Matrix<uint8_t> is_member(weights.rows, weights.columns);
  for (size_t k = 0; k < weights.rows; ++k) {
    std::ranges::copy(spectrum.components.row(k), weights.row(k).begin());
    const std::vector<size_t> members = assembly_members(weights.row(k), scaling.kept.size());
    for (const size_t cell : members) is_member(k, cell) = 1;
    outputs.scalars.push_back({"assemblies.members", static_cast<double>(members.size()), NAN,
                               Flag::none, std::to_string(k + 1)});
  }
  outputs.arrays["weights"] = Array(weights);
  outputs.arrays["members"] = Array(is_member);
  return outputs;
}

Task assemblies_task(const AssemblyStudy& study, const SharedBins& bins) {
  const size_t cells = study.cells.size();
  const size_t most = study.options.components;
  Task task = study.task_on_bins("assemblies", 1, "spectrum", *bins);
  const RandomKey key = task.definition.digest();
  const Array names(study.cells);
  task.definition.with("components", most).with("cell names", Digest{}.with(names.bytes));
  task.capacity = {3 + most,
                   {{"cell_names", names.shape},
                    {"dropped_cells", {Element::int64, {cells}}},
                    {"weights", {Element::float64, {most, cells}}},
                    {"members", {Element::uint8, {most, cells}}}}};
  reserve_spectrum_outputs(task.capacity, cells, study.options);
  task.cost = spectrum_cost(study.size_of(*bins), most, study.options.shuffles);
  task.run = [study, bins, key](const TaskContext& context) {
    return find_assemblies(study, bins->activity, key, context.checkpoint);
  };
  return task;
}

Outputs reactivation_outputs(const std::string& epoch, const BinnedSpikes& bins,
                             const Reactivation& found) {
  Outputs outputs{{{"assemblies.bins." + epoch, static_cast<double>(bins.starts.size())}},
                  {{"times", Array(bins.starts)}}};
  add_dropped_cells(outputs, "assemblies.dropped_cells." + epoch,
                    scaling_of(bins.activity, SecondMoment::correlation));
  if (found.mean.empty()) return outputs;
  const bool tested = found.shifted_means.columns > 0;
  for (size_t k = 0; k < found.mean.size(); ++k) {
    const auto add = [&](const std::string& quantity, double value) {
      outputs.scalars.push_back({fmt::format("assemblies.{}.{}", quantity, epoch), value, NAN,
                                 Flag::none, std::to_string(k + 1)});
    };
    add("reactivation", found.mean[k]);
    add("raw_reactivation", found.raw_mean[k]);
    if (tested) add("p_value", found.p_value[k]);
  }
  outputs.arrays["reactivation"] = series_array(found.strength);
  outputs.arrays["raw_reactivation"] = series_array(found.raw);
  if (tested) outputs.arrays["shifted_means"] = Array(found.shifted_means);
  return outputs;
}

Task reactivation_task(const AssemblyStudy& study, const std::string& epoch, const SharedBins& bins,
                       const Plan& plan, TaskId assemblies) {
  const size_t most = study.options.components;
  const size_t count = bins->starts.size();
  // The assemblies were chosen for their strength in the task, so no test there would be fair.
  const size_t shifts = epoch == "task" ? 0 : study.options.shuffles;
  // In version 1, rounding broke ties between shifts of counts, and their p-values were too small.
  const int version = std::holds_alternative<BitMatrix>(bins->activity) ? 1 : 2;
  Task task = study.task_on_bins("reactivation", version, "epochs/" + epoch, *bins);
  const RandomKey key = task.definition.digest();
  task.definition.with("assemblies", plan.digest(assemblies)).with("epoch", epoch);
  task.definition.with("bin times", Digest{}.with(std::as_bytes(std::span(bins->starts))));
  task.needs = {assemblies};
  task.capacity = {2 + 3 * most,
                   {{"times", {Element::float64, {count}}},
                    {"dropped_cells", {Element::int64, {study.cells.size()}}},
                    {"reactivation", {Element::float32, {most, count}}},
                    {"raw_reactivation", {Element::float32, {most, count}}}}};
  if (shifts > 0) task.capacity.arrays["shifted_means"] = {Element::float64, {most, shifts}};
  const MatrixSize size = study.size_of(*bins);
  task.cost = spectrum_cost(size, most, shifts);
  // How many assemblies there will be is not known yet: a cell in twenty, say.
  const double expected = std::min(static_cast<double>(most), size.columns / 20);
  task.cost.seconds =
      3 * projection_seconds(size, expected) + shifted_reactivation_seconds(size, expected, shifts);
  task.cost.bytes += 40 * size.rows * most + 16 * size.columns * size.columns;
  task.run = [=](const TaskContext& context) {
    const Matrix<double> weights = context.read(assemblies, "weights").matrix<double>();
    return reactivation_outputs(
        epoch, *bins,
        measure_reactivation(bins->activity, weights, shifts, key, context.checkpoint));
  };
  return task;
}

void plan_assemblies_of(Study& study, const std::string& name, const Settings& table) {
  const Recording recording(study, table);
  study.notes.push_back(fmt::format("{}: {}", name, recording.description()));
  const auto bin_epoch = [&](const Settings& where, const std::string& key) {
    Recording::Epoch epoch = recording.bin_epoch(where, key);
    study.notes.push_back(fmt::format("{}, {}: {}", name, key, epoch.description));
    return std::make_shared<const BinnedSpikes>(std::move(epoch.bins));
  };
  const size_t components = table.integer("components", 50, {1, most_cells});
  const AssemblyStudy shared{
      name,
      recording.cell_names(),
      {std::min(components, recording.cell_names().size()),
       read_null_draws(table, "shifts", 999, false), Rearrangement::circular_shift}};
  const SharedBins task_bins = bin_epoch(table, "task");
  if (scaling_of(task_bins->activity, SecondMoment::correlation).kept.size() < 2) {
    table.reject("task",
                 "fewer than two cells vary from bin to bin, so there can be no assembly. Check "
                 "the time unit and the width of the bins.");
  }
  const TaskId assemblies = study.plan.add(assemblies_task(shared, task_bins));
  study.plan.add(reactivation_task(shared, "task", task_bins, study.plan, assemblies));
  const Settings epochs = table.table("epochs");
  for (const std::string& epoch : epochs.names()) {
    if (epoch == "task")
      epochs.reject(epoch, "this name is taken by the task itself. Choose another.");
    study.plan.add(
        reactivation_task(shared, epoch, bin_epoch(epochs, epoch), study.plan, assemblies));
  }
}

void plan_assemblies(Study& study) {
  const Settings all = study.settings.table("assemblies");
  for (const std::string& name : all.names()) plan_assemblies_of(study, name, all.table(name));
}

const Planner assemblies_planner(Stage::other, "assemblies", plan_assemblies);

}  // namespace
}  // namespace abstrata
