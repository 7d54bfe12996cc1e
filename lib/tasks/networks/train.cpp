#include "tasks/networks/train.h"

#include <algorithm>

#include "kernels/instruction_set.h"
#include "network/cost.h"

namespace abstrata {
namespace {

constexpr int training_version = 1;

/// A unit whose mean probability of being on is within this of 0 is dead; of 1, saturated.
constexpr double idle_margin = 1e-3;

/// The table `name` as `variant` sees it.
Settings variant_table(const Study& study, const std::string& variant, const std::string& name) {
  Settings plain = study.settings.table(name);
  if (variant == "base") return plain;
  return plain.changed_by(study.settings.table("variant").table(variant).table(name));
}

std::vector<std::string> variant_names(const Study& study) {
  const Settings variants = study.settings.table("variant");
  if (variants.has("base")) {
    variants.reject("base", "'base' stands for the study without changes. Choose another name.");
  }
  std::vector<std::string> names = variants.names();
  names.insert(names.begin(), "base");
  return names;
}

Capacity training_capacity(size_t rows, size_t inputs, size_t units, size_t epochs) {
  const size_t points = curve_epochs(epochs).size();
  const ArrayShape curve{Element::float64, {points}};
  return {6,
          {{"weights", {Element::float32, {inputs, units}}},
           {"visible_bias", {Element::float32, {inputs}}},
           {"hidden_bias", {Element::float32, {units}}},
           {"states", {Element::uint8, {rows, bytes_for(units)}}},
           {"activity", {Element::float64, {units}}},
           {"curve_epochs", {Element::int64, {points}}},
           {"curve_reconstruction", curve},
           {"curve_activity", curve},
           {"curve_weight_rms", curve}}};
}

Outputs training_outputs(const TrainedLayer& layer) {
  const std::vector<double>& activity = layer.response.activity;
  const auto share_of_units = [&](auto condition) {
    return static_cast<double>(std::ranges::count_if(activity, condition)) / activity.size();
  };
  return {{{"noise", layer.response.noise},
           {"training.dead", share_of_units([](double p) { return p < idle_margin; })},
           {"training.saturated", share_of_units([](double p) { return p > 1 - idle_margin; })},
           {"training.reconstruction", layer.curve.reconstruction.back()},
           {"training.weight_rms", layer.curve.weight_rms.back()},
           {"training.weight_step", layer.weight_step}},
          {{"weights", Array(layer.rbm.weights)},
           {"visible_bias", Array(layer.rbm.visible_bias)},
           {"hidden_bias", Array(layer.rbm.hidden_bias)},
           {"states", Array(pack_bytes(layer.response.states))},
           {"activity", Array(activity)},
           {"curve_epochs", Array(layer.curve.epochs)},
           {"curve_reconstruction", Array(layer.curve.reconstruction)},
           {"curve_activity", Array(layer.curve.activity)},
           {"curve_weight_rms", Array(layer.curve.weight_rms)}}};
}

Cost training_cost(const TrainingSize& size, const TrainingOptions& options) {
  return {training_seconds(size, options), training_bytes(size, options),
          fmt::format("train {} x {}, {} steps, batch {}", size.inputs, size.units, options.steps,
                      options.batch),
          [=] { return training_trial(size, options); }};
}

void require_trainable(const Settings& network, const std::string& name, const SampleFacts& facts) {
  if (!facts.binary) {
    network.reject("layers",
                   fmt::format("networks are trained on bits, and [data.{}] is not binary: {} To "
                               "analyse the data alone, set network.layers = [].",
                               name, facts.why_not_binary));
  }
  if (facts.columns > most_units) {
    network.reject("layers", fmt::format("[data.{}] has {} columns, and a network takes at most "
                                         "{}. Keep fewer, or set network.layers = [].",
                                         name, facts.columns, most_units));
  }
}

void plan_network(Study& study, Network network, Layer input, const std::vector<int64_t>& widths,
                  const Training& training) {
  for (const int64_t width : widths) {
    const Place place{network.data, network.variant, network.seed, input.place.layer + 1, width};
    const TrainingStart start = [width](const TaskContext& context, const BitMatrix& data) {
      return random_start(context.key, width)(context, data);
    };
    input =
        add_trained_layer(study.plan, training_task("train", place, input, training, start), input);
    network.layers.push_back(input);
    study.layers.push_back(input);
  }
  study.networks.push_back(std::move(network));
}

void plan_training(Study& study) {
  choose_instruction_set();  // Refuses a bad $ABSTRATA_SIMD before any task meets it.
  const std::vector<int64_t> paper_widths{500, 250, 120, 60, 30, 25, 20, 15, 10, 5};
  const std::vector<std::string> data_names = study.settings.table("data").names();
  for (const std::string& variant : variant_names(study)) {
    const Settings shape = variant_table(study, variant, "network");
    const std::vector<int64_t> widths = shape.integers("layers", paper_widths, {1, most_units});
    const auto chosen = shape.choices("data", std::vector<std::string>{}, data_names);
    const Training training = read_training(study, variant);
    if (widths.empty()) continue;
    for (const auto& [name, data] : study.data) {
      if (!chosen.empty() && std::ranges::count(chosen, name) == 0) continue;
      require_trainable(shape, name, data.train.facts);
      for (const int64_t seed : study.seeds) {
        plan_network(study, {name, variant, seed}, data.train, widths, training);
      }
    }
  }
}

const Planner training_planner(Stage::networks, "train", plan_training);

}  // namespace

Training read_training(const Study& study, const std::string& variant) {
  const Settings settings = variant_table(study, variant, "training");
  TrainingOptions options;
  options.persistent = settings.choice("method", "cd", {"cd", "pcd"}) == "pcd";
  options.steps = settings.integer("steps", options.steps, {1, 1'000'000});
  options.batch = settings.integer("batch", options.batch, {1, 1'000'000});
  options.epochs = settings.integer("epochs", options.epochs, {0, 1'000'000'000});
  options.rate = settings.real("rate", options.rate, {0, 1000});
  options.final_rate = settings.real("final_rate", options.rate, {0, 1000});
  options.momentum = settings.real("momentum", options.momentum, {0, 0.999});
  options.weight_decay = settings.real("weight_decay", options.weight_decay, {0, 1});
  options.centred = settings.flag("centred", options.centred);
  return {options, settings.definition()};
}

TrainingStart random_start(Digest task, size_t width) {
  return [=](const TaskContext&, const BitMatrix& input) {
    return initial_rbm(input, width, task.with("initial weights"));
  };
}

Task training_task(const std::string& kind, const Place& place, const Layer& input,
                   const Training& training, const TrainingStart& start) {
  const TrainingSize size{input.facts.rows, input.facts.columns, static_cast<size_t>(place.width),
                          place.layer == 1};
  Task task{kind, place,
            fmt::format("/networks/{}/{}/seed_{}/layer_{}", place.data, place.variant, place.seed,
                        place.layer),
            Definition(kind, training_version), input.needs};
  task.definition.with(training.definition).with("input", input.digest);
  task.definition.with("width", place.width).with("seed", place.seed);
  task.capacity = training_capacity(size.rows, size.inputs, size.units, training.options.epochs);
  task.cost = training_cost(size, training.options);
  task.run = [input, start, options = training.options](const TaskContext& context) {
    const std::shared_ptr<const BitMatrix> data = input.bits(context);
    return training_outputs(
        train_layer(start(context, *data), *data, options, context.key, context.checkpoint));
  };
  return task;
}

Layer add_trained_layer(Plan& plan, const Task& task, const Layer& input) {
  const TaskId id = plan.add(task);
  const auto width = static_cast<size_t>(task.place.width);
  const SampleFacts facts{
      .rows = input.facts.rows, .columns = width, .recording = input.facts.recording};
  return {task.place, task.group, facts, plan.digest(id), {id}, [=](const TaskContext& context) {
            return std::make_shared<const Samples>(
                unpack_bytes(context.read(id, "states").matrix<uint8_t>(), width));
          }};
}

const Layer& input_of(const Study& study, const Network& network, size_t index) {
  if (index > 0) return network.layers[index - 1];
  return find_data(study, network.data, study.settings, "data").train;
}

Rbm read_rbm(const TaskContext& context, TaskId task) {
  return rbm_from_arrays([&](const std::string& name) { return context.read(task, name); });
}

}  // namespace abstrata
