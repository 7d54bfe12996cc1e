#include "tasks/networks/train.h"

#include <algorithm>

#include "network/cost.h"
#include "quantities/train.h"

namespace abstrata {
namespace {

constexpr int training_version = 1;

/// A unit whose mean probability of being on is within this of 0 is dead; of 1, saturated.
constexpr double idle_margin = 1e-3;

Capacity training_capacity(size_t rows, size_t inputs, size_t units, size_t epochs) {
  const size_t points = curve_epochs(epochs).size();
  return {train::kind.scalars(),
          {train::weights.room({inputs, units}), train::visible_bias.room({inputs}),
           train::hidden_bias.room({units}), train::states.room({rows, bytes_for(units)}),
           train::activity.room({units}), train::curve_epochs.room({points}),
           train::curve_reconstruction.room({points}), train::curve_activity.room({points}),
           train::curve_weight_rms.room({points})}};
}

void add_tempered_capacity(Capacity& capacity, size_t epochs, size_t test_rows, size_t units) {
  const size_t points = curve_epochs(epochs).size();
  capacity.arrays.insert({train::curve_log_z.room({points}), train::curve_train.room({points})});
  if (test_rows == 0) return;
  capacity.arrays.insert(
      {train::curve_test.room({points}), train::test_states.room({test_rows, bytes_for(units)})});
}

void add_tempered_outputs(Outputs& outputs, const TrainedLayer& layer) {
  const LikelihoodCurve& curve = layer.likelihood;
  outputs.scalars.insert(outputs.scalars.end(), {train::running_log_z(curve.log_z.back()),
                                                 train::running_train(curve.train.back())});
  outputs.arrays.insert({train::curve_log_z(curve.log_z), train::curve_train(curve.train)});
  if (curve.test.empty()) return;
  outputs.scalars.push_back(train::running_test(curve.test.back()));
  outputs.arrays.insert(
      {train::curve_test(curve.test), train::test_states(pack_bytes(layer.test_states))});
}

Outputs training_outputs(const TrainedLayer& layer) {
  const std::vector<double>& activity = layer.response.activity;
  const auto share_of_units = [&](auto condition) {
    return static_cast<double>(std::ranges::count_if(activity, condition)) / activity.size();
  };
  return {
      {train::noise(layer.response.noise),
       train::dead(share_of_units([](double p) { return p < idle_margin; })),
       train::saturated(share_of_units([](double p) { return p > 1 - idle_margin; })),
       train::reconstruction(layer.curve.reconstruction.back()),
       train::weight_rms(layer.curve.weight_rms.back()), train::weight_step(layer.weight_step)},
      {train::weights(layer.rbm.weights), train::visible_bias(layer.rbm.visible_bias),
       train::hidden_bias(layer.rbm.hidden_bias), train::states(pack_bytes(layer.response.states)),
       train::activity(activity), train::curve_epochs(layer.curve.epochs),
       train::curve_reconstruction(layer.curve.reconstruction),
       train::curve_activity(layer.curve.activity),
       train::curve_weight_rms(layer.curve.weight_rms)}};
}

Cost training_cost(const TrainingSize& size, const TrainingOptions& options) {
  return {training_seconds(size, options), training_bytes(size, options),
          fmt::format("train {} x {}, {} steps, batch {}", size.inputs, size.units, options.steps,
                      options.batch),
          [=] { return training_trial(size, options); }};
}

/// All that the path of a training depends on.
Definition trajectory_definition(const std::string& kind, const Place& place, const Layer& input,
                                 TrainingKeys training) {
  if (training.tempered()) training.epochs.reset();
  Definition definition(kind, training_version);
  definition.with(definition_of(training)).with("input", input.digest);
  if (training.origin) definition.with(*training.origin);
  return definition.with("width", place.width).with("seed", place.seed);
}

}  // namespace

void TrainingKeys::declare(Keys& keys) {
  keys.add("method", method, "how the model's samples are got",
           {.words = {"tempered", "cd", "pcd"}, .implied = "cd"});
  const TrainingOptions plain;
  if (!tempered()) {
    epochs = epochs.value_or(plain.epochs);
    weight_decay = weight_decay.value_or(plain.weight_decay);
  }
  keys.add("steps", steps, tempered() ? tempered_steps : plain.steps, "Gibbs steps in an update",
           {.bounds = {1, 1e6}, .implied = 10});
  keys.add("batch", batch, tempered() ? tempered_batch : plain.batch, "rows in an update",
           {.bounds = {1, 1e6}, .implied = 64});
  keys.add("chains", chains, "chains in an update", {.bounds = {1, 1e6}, .applies = tempered()});
  keys.add("epochs", epochs, "passes over the data", {.bounds = {0, 1e9}, .implied = 1000});
  // With the tempered method an unset decay is not 0.
  keys.add("weight_decay", weight_decay, "the pull of each weight toward 0",
           {.bounds = {0, 1}, .implied = tempered() ? std::nullopt : std::optional<Written>(0)});
  keys.add("test_curve", test_curve, "score the test rows during training",
           {.effect = Effect::coverage});

  const bool applies = !tempered();
  keys.add("rate", contrastive.rate, "the step along the gradient",
           {.bounds = {0, 1000}, .implied = 0.01, .applies = applies});
  keys.add("final_rate", contrastive.final_rate, contrastive.rate, "the rate at the end",
           {.bounds = {0, 1000}, .implied = contrastive.rate, .applies = applies});
  keys.add("momentum", contrastive.momentum, "the share of the last step that is kept",
           {.bounds = {0, 0.999}, .implied = 0, .applies = applies});
  keys.add("centred", contrastive.centred, "measure units from their means",
           {.implied = false, .applies = applies});
}

TrainingOptions TrainingKeys::options(size_t rows, size_t inputs, size_t units) const {
  TrainingOptions result = tempered() ? tempered_options(rows, inputs, units) : contrastive;
  result.method = method;
  result.epochs_before = epochs_before;
  result.steps = steps;
  result.batch = batch;
  result.chains = tempered() ? chains : 0;
  result.epochs = epochs.value_or(result.epochs);
  result.weight_decay = weight_decay.value_or(result.weight_decay);
  return result;
}

std::string why_not_a_key(const TrainingKeys& training) {
  return training.tempered() ? "only CD and PCD have this key, and the method is \"tempered\". "
                               "Remove the key or, as before this became the default, train by CD: "
                               "add the line method = \"cd\" under [training]."
                             : "CD and PCD run a chain for each row of a batch. Set batch instead.";
}

void require_trainable(const Layer& data, const Settings& settings, const std::string& key,
                       std::string_view remedy) {
  if (!data.facts.binary) {
    settings.reject(key,
                    fmt::format("networks are trained on bits, and [data.{}] is not binary: {}{}",
                                data.place.data, data.facts.why_not_binary, remedy));
  }
  if (data.facts.columns > most_units) {
    settings.reject(
        key, fmt::format("[data.{}] has {} columns, and a network takes at most {}. Keep fewer.{}",
                         data.place.data, data.facts.columns, most_units, remedy));
  }
}

RandomKey training_key(const Place& place, const Layer& input, const TrainingKeys& training) {
  return trajectory_definition("train", place, input, training).digest();
}

TrainingStart random_start(RandomKey key, size_t width) {
  return [=](const TaskContext&, const BitMatrix& input) {
    return initial_rbm(input, width, key.with("initial weights"));
  };
}

Task training_task(const std::string& kind, const Place& place, const Layer& input,
                   const TrainingKeys& training, const TrainingStart& start,
                   const std::optional<Layer>& test) {
  const TrainingSize size{input.facts.rows, input.facts.columns, static_cast<size_t>(place.width),
                          place.layer == 1};
  const TrainingOptions options = training.options(size.rows, size.inputs, size.units);
  Task task{kind, place,
            fmt::format("/networks/{}/{}/seed_{}/layer_{}", place.data, place.variant, place.seed,
                        place.layer),
            trajectory_definition(kind, place, input, training), input.needs};
  const RandomKey trajectory = task.definition.digest();
  task.capacity = training_capacity(size.rows, size.inputs, size.units, options.epochs);
  task.cost = training_cost(size, options);
  if (options.tempered()) {
    task.definition.with("training.epochs", options.epochs);
    if (test) task.definition.with("test rows", test->digest);
    if (training.as_cd) {
      // For the refusal in job/changes.cpp.
      task.definition.remark("as CD", training_key(place, input, *training.as_cd));
    }
    add_tempered_capacity(task.capacity, options.epochs, test ? test->facts.rows : 0, size.units);
  }
  task.run = [=](const TaskContext& context) {
    const std::shared_ptr<const BitMatrix> data = input.bits(context);
    const std::shared_ptr<const BitMatrix> scored = test ? test->bits(context) : nullptr;
    const TrainedLayer layer =
        train_layer(start(context, *data), {*data, scored.get()}, options,
                    options.tempered() ? trajectory : context.key, context.checkpoint);
    Outputs outputs = training_outputs(layer);
    if (options.tempered()) add_tempered_outputs(outputs, layer);
    return outputs;
  };
  return task;
}

Task given_layer_task(Definition definition, const Place& place, const Layer& input,
                      const TrainingStart& parameters) {
  // No epochs of CD leave the parameters as they are.
  Task task =
      training_task("train", place, input, {.method = TrainingMethod::cd, .epochs = 0}, parameters);
  task.definition = definition.with("input", input.digest).with("seed", place.seed);
  return task;
}

Layer add_trained_layer(Plan& plan, const Task& task, const Layer& input) {
  const TaskId id = plan.add(task);
  const auto width = static_cast<size_t>(task.place.width);
  const SampleFacts facts{
      .rows = input.facts.rows, .columns = width, .recording = input.facts.recording};
  return {task.place,      task.group, facts,
          plan.digest(id), {id},       stored_states(id, train::states, width),
          input.labels};
}

const Layer& input_of(const Study& study, const Network& network, size_t index) {
  if (index > 0) return network.layers[index - 1];
  return find_data(study, network.data, study.settings, "data").train;
}

Rbm read_rbm(const TaskContext& context, TaskId task) {
  return rbm_from_arrays([&](const std::string& name) { return context.read(task, name); });
}

}  // namespace abstrata
