// [assemblies.NAME]: one task finds the assemblies, one for each epoch follows them there, and one
// for each pair of epochs compares those.

#include "analysis/assemblies/assemblies.h"

#include <algorithm>
#include <array>

#include "analysis/assemblies/reactivation.h"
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
    keys.add("shifts", shifts, "null draws behind the threshold", {.bounds = {0, 1e6}});
    keys.add("components", components, "the most assemblies to follow",
             {.bounds = {1, most_cells}});
  }

  std::filesystem::path task;
  bool epoch_spikes = false;
  RecordingKeys recording;
  size_t shifts = 99;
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
    task.definition.with("binned spikes", digest_of(bins.activity));
    return task;
  }

  MatrixSize size_of(const BinnedSpikes& bins) const {
    return {static_cast<double>(bins.starts.size()), static_cast<double>(cells.size()),
            MatrixSize::entries_of(bins.activity), true};
  }
};

/// For the item counted from `index` + 1.
Scalar estimate_at(const Quantity& quantity, size_t index, const Estimate& estimate) {
  Scalar scalar = quantity(estimate);
  scalar.item = std::to_string(index + 1);
  return scalar;
}

Outputs run_assemblies(const AssemblyStudy& study, const Samples& activity, RandomKey key,
                       Checkpoint& checkpoint) {
  const size_t most = study.options.components;
  const Scaling scaling = scaling_of(activity, SecondMoment::correlation);
  Spectrum plain;
  const auto tracked = checkpoint.track("plain spectrum", plain);
  if (plain.rows == 0) plain = measure_spectrum(activity, scaling, {most, 0}, key, checkpoint);
  const Assemblies found = find_assemblies(activity, most, study.options.shuffles, key, checkpoint);

  const std::vector<size_t> dropped = scaling.constant_columns();
  Outputs outputs{
      {assemblies::bins(plain.rows), assemblies::dropped_cells(dropped.size()),
       assemblies::population_share(found.population_share), assemblies::count(found.count())},
      {assemblies::cell_names(study.cells), assemblies::dropped_positions(dropped),
       assemblies::own_eigenvalues(found.own.eigenvalues), assemblies::weights(found.weights)}};
  plain.null_tops = found.own.null_tops;
  add_spectrum_outputs(outputs, assemblies::eigen, plain, scaling);
  Matrix<uint8_t> is_member(found.weights.rows, found.weights.columns);
  for (size_t k = 0; k < is_member.rows; ++k) {
    for (const size_t cell : found.members[k]) is_member(k, cell) = 1;
    outputs.scalars.push_back(assemblies::members.at(k + 1, found.members[k].size()));
  }
  outputs.arrays.insert(assemblies::is_member(is_member));
  return outputs;
}

Task assemblies_task(const AssemblyStudy& study, const SharedBins& bins) {
  const size_t cells = study.cells.size();
  const size_t most = study.options.components;
  Task task = study.task_on_bins("assemblies", 3, "spectrum", *bins);
  task.definition.with("shifts", study.options.shuffles);
  const RandomKey key = task.definition.digest();
  const Array names(study.cells);
  task.definition.with("components", most).with("cell names", Digest{}.with(names.bytes));
  task.capacity = {
      assemblies::kind.scalars(most),
      {assemblies::cell_names.room(names.shape.extents),
       assemblies::dropped_positions.room({cells}), assemblies::own_eigenvalues.room({cells}),
       assemblies::weights.room({most, cells}), assemblies::is_member.room({most, cells})}};
  reserve_spectrum_outputs(task.capacity, assemblies::eigen, cells, study.options);
  task.cost = assemblies_cost(study.size_of(*bins), most, study.options.shuffles);
  task.run = [study, bins, key](const TaskContext& context) {
    return run_assemblies(study, bins->activity, key, context.checkpoint);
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
  Matrix<double> excesses(found.excess.size(), 3);
  for (size_t k = 0; k < found.excess.size(); ++k) {
    const Excess& excess = found.excess[k];
    std::ranges::copy(std::array{excess.mean.value, excess.mean.error, excess.degrees},
                      excesses.row(k).begin());
    outputs.scalars.push_back(reactivation::mean.in(epoch).at(k + 1, found.mean[k]));
    outputs.scalars.push_back(reactivation::raw_mean.in(epoch).at(k + 1, found.raw_mean[k]));
    outputs.scalars.push_back(estimate_at(reactivation::excess.in(epoch), k, excess.mean));
    // The assemblies were chosen for their strength in the task, so no test there would be fair.
    if (epoch != "task")
      outputs.scalars.push_back(reactivation::p_value.in(epoch).at(k + 1, p_value_of(excess)));
  }
  outputs.arrays.insert(reactivation::excesses(excesses));
  if (found.excess.empty()) return outputs;
  outputs.scalars.push_back(reactivation::population_share.in(epoch)(found.population_share));
  outputs.arrays.insert({reactivation::strength(as_series(found.strength)),
                         reactivation::raw_strength(as_series(found.raw))});
  return outputs;
}

Task reactivation_task(const AssemblyStudy& study, const std::string& epoch, const SharedBins& bins,
                       const Plan& plan, TaskId finding) {
  const size_t most = study.options.components;
  const size_t count = bins->starts.size();
  Task task = study.task_on_bins("reactivation", 4, "epochs/" + epoch, *bins);
  task.definition.with("assemblies", plan.digest(finding)).with("epoch", epoch);
  task.definition.with("bin times", Digest{}.with(std::as_bytes(std::span(bins->starts))));
  task.needs = {finding};
  task.capacity = {
      reactivation::kind.scalars(most),
      {reactivation::times.room({count}),
       reactivation::dropped_positions.room({study.cells.size()}),
       reactivation::excesses.room({most, 3}), reactivation::strength.room({most, count}),
       reactivation::raw_strength.room({most, count})}};
  task.cost = reactivation_cost(study.size_of(*bins), most);
  task.run = [=](const TaskContext& context) {
    const Matrix<double> weights = context.matrix(finding, assemblies::weights);
    return reactivation_outputs(epoch, *bins,
                                measure_reactivation(bins->activity, weights, context.checkpoint));
  };
  return task;
}

struct FollowedEpoch {
  std::string name;
  double start = 0;
  TaskId task = 0;
};

Task epoch_change_task(const AssemblyStudy& study, const FollowedEpoch& earlier,
                       const FollowedEpoch& later, const Plan& plan) {
  const std::string pair = later.name + "_vs_" + earlier.name;
  Task task{epoch_change::kind.name,
            {.data = study.name, .width = std::ssize(study.cells)},
            fmt::format("/assemblies/{}/changes/{}", study.name, pair),
            Definition(epoch_change::kind.name, 1),
            {earlier.task, later.task}};
  task.definition.with("earlier", plan.digest(earlier.task)).with("later", plan.digest(later.task));
  task.capacity = {epoch_change::kind.scalars(study.options.components)};
  task.run = [pair, needs = task.needs](const TaskContext& context) {
    const Matrix<double> before = context.matrix(needs[0], reactivation::excesses);
    const Matrix<double> after = context.matrix(needs[1], reactivation::excesses);
    Outputs outputs;
    for (size_t k = 0; k < before.rows; ++k) {
      const ExcessChange change = change_between({{before(k, 0), before(k, 1)}, before(k, 2)},
                                                 {{after(k, 0), after(k, 1)}, after(k, 2)});
      outputs.scalars.push_back(
          estimate_at(epoch_change::difference.in(pair), k, change.difference));
      outputs.scalars.push_back(epoch_change::p_value.in(pair).at(k + 1, change.p_value));
    }
    return outputs;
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
  std::vector<FollowedEpoch> followed;
  for (const std::string& epoch : epochs.names()) {
    if (epoch == "task")
      epochs.reject(epoch, "this name is taken by the task itself. Choose another.");
    std::filesystem::path file;
    Keys(&epochs).add(epoch, file, "the epoch's intervals");
    const SharedBins bins = bin_epoch(epochs, epoch, file);
    followed.push_back(
        {epoch, bins->starts.at(0),
         study.plan.add(reactivation_task(shared, epoch, bins, study.plan, finding))});
  }
  std::ranges::stable_sort(followed, {}, &FollowedEpoch::start);
  for (size_t later = 1; later < followed.size(); ++later) {
    for (const FollowedEpoch& earlier : std::span(followed).first(later)) {
      study.plan.add(epoch_change_task(shared, earlier, followed[later], study.plan));
    }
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
