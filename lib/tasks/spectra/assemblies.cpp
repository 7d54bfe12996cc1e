// [assemblies.NAME]: one task finds the assemblies, and one for each epoch follows them there.

#include "analysis/assemblies/assemblies.h"

#include <algorithm>

#include "quantities/assemblies.h"
#include "tasks/inputs/data_set.h"
#include "tasks/inputs/recording.h"
#include "tasks/spectra/spectrum_cost.h"
#include "tasks/spectra/spectrum_outputs.h"

namespace abstrata {
namespace {

struct AssemblyKeys {
  static constexpr auto table = "assemblies.NAME";
  void declare(Keys& keys) {
    keys.add("task", task,
             "`start end` intervals in which to find the assemblies; by default all the time");
    keys.add("epoch_spikes", epoch_spikes, "each epoch's file holds its spikes, not intervals",
             {.effect = Effect::location});
    recording.declare(keys);
    keys.add("shifts", shifts, "circular shifts behind the threshold and each p-value",
             {.bounds = {0, 1e6}});
    keys.add("components", components, "the most assemblies to follow",
             {.bounds = {1, most_cells}});
  }

  std::filesystem::path task;
  bool epoch_spikes = false;
  RecordingKeys recording;
  size_t shifts = 999;
  size_t components = 50;
};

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

Outputs find_assemblies(const AssemblyStudy& study, const Samples& activity, RandomKey key,
                        Checkpoint& checkpoint) {
  const Scaling scaling = scaling_of(activity, SecondMoment::correlation);
  const Spectrum measured = measure_spectrum(activity, scaling, study.options, key, checkpoint);
  const size_t found = measured.count_above(measured.threshold());
  const std::vector<size_t> dropped = scaling.constant_columns();
  Outputs outputs{{assemblies::bins(measured.rows), assemblies::dropped_cells(dropped.size())},
                  {assemblies::cell_names(study.cells), assemblies::dropped_positions(dropped)}};
  add_spectrum_outputs(outputs, assemblies::eigen, measured, scaling);
  outputs.scalars.push_back(assemblies::count(found));

  Matrix<double> weights(std::min(found, measured.components.rows), study.cells.size());
  Matrix<uint8_t> is_member(weights.rows, weights.columns);
  for (size_t k = 0; k < weights.rows; ++k) {
    std::ranges::copy(measured.components.row(k), weights.row(k).begin());
    const std::vector<size_t> members = assembly_members(weights.row(k), scaling.kept.size());
    for (const size_t cell : members) is_member(k, cell) = 1;
    outputs.scalars.push_back(assemblies::members.at(k + 1, members.size()));
  }
  outputs.arrays.insert({assemblies::weights(weights), assemblies::is_member(is_member)});
  return outputs;
}

Task assemblies_task(const AssemblyStudy& study, const SharedBins& bins) {
  const size_t cells = study.cells.size();
  const size_t most = study.options.components;
  Task task = study.task_on_bins("assemblies", 1, "spectrum", *bins);
  const RandomKey key = task.definition.digest();
  const Array names(study.cells);
  task.definition.with("components", most).with("cell names", Digest{}.with(names.bytes));
  task.capacity = {
      assemblies::kind.scalars(most),
      {assemblies::cell_names.room(names.shape.extents),
       assemblies::dropped_positions.room({cells}), assemblies::weights.room({most, cells}),
       assemblies::is_member.room({most, cells})}};
  reserve_spectrum_outputs(task.capacity, assemblies::eigen, cells, study.options);
  task.cost = spectrum_cost(study.size_of(*bins), most, study.options.shuffles);
  task.run = [study, bins, key](const TaskContext& context) {
    return find_assemblies(study, bins->activity, key, context.checkpoint);
  };
  return task;
}

Outputs reactivation_outputs(const std::string& epoch, const BinnedSpikes& bins,
                             const Reactivation& found) {
  const std::vector<size_t> dropped =
      scaling_of(bins.activity, SecondMoment::correlation).constant_columns();
  Outputs outputs{{reactivation::bins.in(epoch)(bins.starts.size()),
                   reactivation::dropped_cells.in(epoch)(dropped.size())},
                  {reactivation::times(bins.starts), reactivation::dropped_positions(dropped)}};
  if (found.mean.empty()) return outputs;
  const bool tested = found.shifted_means.columns > 0;
  for (size_t k = 0; k < found.mean.size(); ++k) {
    outputs.scalars.push_back(reactivation::mean.in(epoch).at(k + 1, found.mean[k]));
    outputs.scalars.push_back(reactivation::raw_mean.in(epoch).at(k + 1, found.raw_mean[k]));
    if (tested)
      outputs.scalars.push_back(reactivation::p_value.in(epoch).at(k + 1, found.p_value[k]));
  }
  outputs.arrays.insert({reactivation::strength(as_series(found.strength)),
                         reactivation::raw_strength(as_series(found.raw))});
  if (tested) outputs.arrays.insert(reactivation::shifted_means(found.shifted_means));
  return outputs;
}

Task reactivation_task(const AssemblyStudy& study, const std::string& epoch, const SharedBins& bins,
                       const Plan& plan, TaskId finding) {
  const size_t most = study.options.components;
  const size_t count = bins->starts.size();
  // The assemblies were chosen for their strength in the task, so no test there would be fair.
  const size_t shifts = epoch == "task" ? 0 : study.options.shuffles;
  // In version 1, rounding broke ties between shifts of counts, and their p-values were too small.
  const int version = std::holds_alternative<BitMatrix>(bins->activity) ? 1 : 2;
  Task task = study.task_on_bins("reactivation", version, "epochs/" + epoch, *bins);
  const RandomKey key = task.definition.digest();
  task.definition.with("assemblies", plan.digest(finding)).with("epoch", epoch);
  task.definition.with("bin times", Digest{}.with(std::as_bytes(std::span(bins->starts))));
  task.needs = {finding};
  task.capacity = {
      reactivation::kind.scalars(most),
      {reactivation::times.room({count}),
       reactivation::dropped_positions.room({study.cells.size()}),
       reactivation::strength.room({most, count}), reactivation::raw_strength.room({most, count})}};
  if (shifts > 0) task.capacity.arrays.insert(reactivation::shifted_means.room({most, shifts}));
  const MatrixSize size = study.size_of(*bins);
  task.cost = spectrum_cost(size, most, shifts);
  // How many assemblies there will be is not known yet: a cell in twenty, say.
  const double expected = std::min(static_cast<double>(most), size.columns / 20);
  task.cost.seconds =
      3 * projection_seconds(size, expected) + shifted_reactivation_seconds(size, expected, shifts);
  task.cost.bytes += 40 * size.rows * most + 16 * size.columns * size.columns;
  task.run = [=](const TaskContext& context) {
    const Matrix<double> weights = context.matrix(finding, assemblies::weights);
    return reactivation_outputs(
        epoch, *bins,
        measure_reactivation(bins->activity, weights, shifts, key, context.checkpoint));
  };
  return task;
}

void plan_assemblies_of(Study& study, const std::string& name, const Settings& table) {
  const auto keys = read_keys<AssemblyKeys>(table);
  require_null_draws(table, "shifts", keys.shifts, false);
  const Recording recording(study, table, keys.recording);
  study.notes.push_back(fmt::format("{}: {}", name, recording.description()));
  const auto bin_epoch = [&](const Settings& where, const std::string& key,
                             const std::filesystem::path& file) {
    Recording::Epoch epoch = keys.epoch_spikes && key != "task"
                                 ? recording.bin_other_spikes(file, where, key)
                                 : recording.bin_epoch(file, where, key);
    study.notes.push_back(fmt::format("{}, {}: {}", name, key, epoch.description));
    return std::make_shared<const BinnedSpikes>(std::move(epoch.bins));
  };
  const AssemblyStudy shared{name,
                             recording.cell_names(),
                             {std::min(keys.components, recording.cell_names().size()), keys.shifts,
                              Rearrangement::circular_shift}};
  const SharedBins task_bins = bin_epoch(table, "task", keys.task);
  if (scaling_of(task_bins->activity, SecondMoment::correlation).kept.size() < 2) {
    table.reject("task",
                 "fewer than two cells vary from bin to bin, so there can be no assembly. Check "
                 "the time unit and the width of the bins.");
  }
  const TaskId finding = study.plan.add(assemblies_task(shared, task_bins));
  study.plan.add(reactivation_task(shared, "task", task_bins, study.plan, finding));
  const Settings epochs = table.table("epochs");
  for (const std::string& epoch : epochs.names()) {
    if (epoch == "task")
      epochs.reject(epoch, "this name is taken by the task itself. Choose another.");
    std::filesystem::path file;
    Keys(&epochs).add(epoch, file, "the epoch's intervals");
    study.plan.add(
        reactivation_task(shared, epoch, bin_epoch(epochs, epoch, file), study.plan, finding));
  }
}

void plan_assemblies(Study& study) {
  const Settings all = study.settings.table("assemblies");
  for (const std::string& name : all.names()) plan_assemblies_of(study, name, all.table(name));
}

const Registered<Planner> assemblies_planner([] {
  return Planner{Stage::rest, "assemblies", plan_assemblies, {keys_of<AssemblyKeys>()}};
});

}  // namespace
}  // namespace abstrata
