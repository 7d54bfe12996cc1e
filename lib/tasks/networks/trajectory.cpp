// A training is a function of its definition, so its past is found by doing it again. The training
// itself then needs to know nothing of the epochs that are asked for.

#include "tasks/networks/trajectory.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "plan/selection.h"
#include "quantities/trajectory.h"
#include "quantities/variants.h"

namespace abstrata {
namespace {

constexpr size_t most_trajectory_epochs = 100;

void append_parameters(const Rbm& rbm, Matrix<float>& rows) {
  for (const auto* part : {&rbm.weights.values, &rbm.visible_bias, &rbm.hidden_bias}) {
    rows.values.insert(rows.values.end(), part->begin(), part->end());
  }
  ++rows.rows;
}

Rbm rbm_of_parameters(std::span<const float> row, size_t inputs, size_t units) {
  Rbm rbm{Matrix<float>(inputs, units), std::vector<float>(inputs), std::vector<float>(units)};
  for (auto* part : {&rbm.weights.values, &rbm.visible_bias, &rbm.hidden_bias}) {
    std::copy_n(row.begin(), part->size(), part->begin());
    row = row.subspan(part->size());
  }
  return rbm;
}

/// Trains `layer` again as far as the last of `epochs`, and stores its parameters at each.
Task replay_task(const Plan& plan, const Layer& layer, const Layer& input,
                 const LayerTraining& training, const std::vector<size_t>& epochs) {
  const Task& original = plan.tasks()[layer.needs.front()];
  const size_t inputs = input.facts.columns;
  const size_t units = layer.facts.columns;
  const size_t parameters = inputs * units + inputs + units;
  const TrainingOptions options = training.keys.options(input.facts.rows, inputs, units);
  const size_t before = training.keys.epochs_before;

  // The group and the lines of effort let a replay for more epochs succeed this one unasked,
  // whatever its layer is called by then.
  Task task{replay::kind.name, layer.place, "/replays/" + layer.digest.hex(),
            Definition(replay::kind.name, 1), original.needs};
  task.definition.with("input network", layer.digest);
  for (const size_t epoch : epochs) {
    task.definition.set(fmt::format("epoch {}", epoch), {.text = "1", .is_effort = true});
  }
  task.capacity.arrays = {replay::parameters.room({epochs.size(), parameters})};
  task.cost = original.cost;
  task.cost.seconds *= (epochs.back() - before + 1.0) / (options.epochs + 1.0);
  task.cost.bytes += 12.0 * epochs.size() * parameters;
  task.run = [=, start = training.start,
              key = training_key(layer.place, input, training.keys)](const TaskContext& context) {
    const std::shared_ptr<const BitMatrix> data = input.bits(context);
    Matrix<float> kept(0, parameters);
    const auto tracked = context.checkpoint.track("replay", kept);
    const auto keep = [&](size_t epoch, const std::function<Rbm()>& rbm) {
      if (kept.rows < epochs.size() && before + epoch == epochs[kept.rows]) {
        append_parameters(rbm(), kept);
      }
      return kept.rows < epochs.size();
    };
    train_layer(start(context, *data), *data, options, key, context.checkpoint, keep);
    return Outputs{{}, {replay::parameters(kept)}};
  };
  return task;
}

/// `row` is the epoch's position among those of `replayed`.
Task snapshot_task(const Layer& layer, const Layer& input, size_t epoch, TaskId replayed,
                   size_t row) {
  Place place = layer.place;
  TrainingName name = TrainingName::parse(place.variant);
  name.epoch = static_cast<int64_t>(epoch);
  place.variant = name.text();
  const auto start = [=, units = layer.facts.columns](const TaskContext& context,
                                                      const BitMatrix& data) {
    return rbm_of_parameters(context.matrix(replayed, replay::parameters).row(row), data.columns(),
                             units);
  };
  Task task = given_layer_task(
      Definition("snapshot", 1).with("input network", layer.digest).with("epoch", epoch), place,
      input, start);
  task.needs.push_back(replayed);
  return task;
}

void plan_snapshots(Study& study, const LayerTraining& training,
                    const std::vector<size_t>& epochs) {
  Network midway = study.networks[training.network];
  midway.midway = true;
  midway.layers.resize(training.index + 1);
  const Layer layer = midway.layers.back();
  const Layer input = input_of(study, midway, training.index);
  const TaskId replayed = study.plan.add(replay_task(study.plan, layer, input, training, epochs));
  for (size_t row = 0; row < epochs.size(); ++row) {
    const Layer snapshot = add_trained_layer(
        study.plan, snapshot_task(layer, input, epochs[row], replayed, row), input);
    midway.variant = snapshot.place.variant;
    midway.layers.back() = snapshot;
    study.layers.push_back(snapshot);
    study.networks.push_back(midway);
  }
}

}  // namespace

void TrajectoryKeys::declare(Keys& keys) {
  keys.add("epochs", epochs, "also measure each layer after these epochs",
           {.bounds = {0, 1e9}, .effect = Effect::coverage});
}

void plan_trajectories(Study& study, std::span<const LayerTraining> trainings) {
  const Settings settings = study.settings.table("trajectory");
  const Selection selection = read_selection(study, "trajectory");
  const std::vector<size_t> listed = read_keys<TrajectoryKeys>(settings).epochs;
  const std::set<size_t> wanted(listed.begin(), listed.end());
  if (wanted.empty()) return;
  if (wanted.size() > most_trajectory_epochs) {
    settings.reject("epochs", fmt::format("{} are listed, and the limit is {}. List fewer.",
                                          wanted.size(), most_trajectory_epochs));
  }
  std::optional<size_t> longest;
  for (const LayerTraining& training : trainings) {
    const Network& network = study.networks[training.network];
    if (!selection.covers(network.layers[training.index].place)) continue;
    longest = std::max(longest.value_or(0), network.epochs);
    // The end of a stage is a network already.
    const size_t before = training.keys.epochs_before;
    std::vector<size_t> inside;
    std::ranges::copy_if(wanted, std::back_inserter(inside), [&](size_t epoch) {
      return epoch < network.epochs && (epoch > before || (epoch == 0 && !training.keys.origin));
    });
    if (!inside.empty()) plan_snapshots(study, training, inside);
  }
  if (!longest && selection.seeds.empty()) {
    settings.reject("epochs", "no layer is trained here. Give network.layers, or leave this out.");
  }
  if (longest && *wanted.rbegin() > *longest) {
    settings.reject("epochs", fmt::format("training ends at epoch {1}, before {0}. Leave that out, "
                                          "or train on with training.extend_to = {0}.",
                                          *wanted.rbegin(), *longest));
  }
}

}  // namespace abstrata
