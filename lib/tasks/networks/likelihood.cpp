#include "network/likelihood.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "network/cost.h"
#include "network/sampling/annealing.h"
#include "plan/selection.h"
#include "quantities/likelihood.h"
#include "tasks/networks/train.h"

namespace abstrata {
namespace {

/// The network's bound takes so many of the training rows.
constexpr size_t most_bounded_rows = 10'000;

struct LikelihoodKeys {
  static constexpr auto table = "likelihood";
  void declare(Keys& keys) {
    keys.add("chains", annealing.chains, "chains in each direction",
             {.bounds = {16, 100'000}, .implied = 128, .effect = Effect::effort});
    keys.add("steps", annealing.steps, "Gibbs steps in each direction",
             {.bounds = {1, 1e8}, .implied = 10'000, .effect = Effect::effort});
  }

  AnnealingOptions annealing;
};

/// What the likelihood of one layer's RBM is computed from.
struct LikelihoodJob {
  bool exact() const {
    return std::min(input.facts.columns, layer.facts.columns) <= most_enumerated_units;
  }

  Layer layer;
  Layer input;
  Layer data;
  std::optional<Layer> test;
  std::vector<Layer> below;  ///< What rows of the data pass through.
  AnnealingOptions annealing;
};

/// Rows on their way up to the layer.
struct RisingRows {
  void serialise(auto& archive) { archive(rows, stacking, log_weight); }

  BitMatrix rows;
  double stacking = 0;    ///< The lower layers' terms in Hinton's bound.
  double log_weight = 0;  ///< Their mean ln p + ln Z in the layer.
};

/// The results so far: each stage's are kept when a later one is interrupted.
struct LikelihoodStages {
  void serialise(auto& archive) { archive(done, train, some_train, test, forward, reverse); }

  size_t done = 0;
  double train = 0;
  RisingRows some_train;
  RisingRows test;
  Estimate forward{0, NAN};
  Estimate reverse{0, 0};
};

Outputs likelihood_outputs(const LikelihoodJob& job, const LikelihoodStages& found) {
  const Estimate log_z = found.forward;
  const LogZInterval interval = job.exact() ? LogZInterval{} : log_z_interval(log_z, found.reverse);
  const Flag flag = interval.trusted() ? Flag::none : Flag::unconverged;
  const auto normalised = [&](double log_weight) {
    return Estimate{log_weight - log_z.value, log_z.error};
  };
  const auto bound = [&](const RisingRows& rows) {
    return normalised(rows.stacking + rows.log_weight);
  };
  Outputs outputs{{likelihood::train(normalised(found.train), flag), likelihood::log_z(log_z, flag),
                   likelihood::network_train(bound(found.some_train), flag)}};
  std::vector<Scalar>& scalars = outputs.scalars;
  if (job.test) {
    scalars.insert(scalars.end(), {likelihood::test(normalised(found.test.log_weight), flag),
                                   likelihood::network_test(bound(found.test), flag)});
  }
  if (!job.exact()) {
    // A higher Z is a lower likelihood.
    scalars.insert(scalars.end(),
                   {likelihood::log_z_reverse(found.reverse, flag),
                    likelihood::below(interval.above), likelihood::above(interval.below)});
  }
  return outputs;
}

Outputs measure_likelihood(const LikelihoodJob& job, const TaskContext& context) {
  Checkpoint& checkpoint = context.checkpoint;
  const Rbm rbm = read_rbm(context, job.layer.needs.front());
  const std::shared_ptr<const BitMatrix> data = job.input.bits(context);
  LikelihoodStages found;
  const auto tracked = checkpoint.track("likelihood", found);
  size_t stage = 0;
  const auto once = [&](const auto& work) {
    if (stage++ < found.done) return;
    work();
    found.done = stage;
  };
  const auto anneal = [&](Annealing direction, const char* name) {
    return annealed_log_z(rbm, *data, direction, job.annealing, context.key.with(name), checkpoint);
  };
  // Every depth takes the same rows and draws, so that their bounds differ by little noise.
  const auto rise = [&](const Layer& source, size_t most, const char* name, RisingRows& rising) {
    once([&] { rising.rows = some_rows(*source.bits(context), most, source.digest); });
    for (const Layer& layer : job.below) {
      once([&] {
        const Rbm lower = read_rbm(context, layer.needs.front());
        BitMatrix states =
            pass_up(RoundedRbm(lower), rising.rows, layer.digest.with(name), checkpoint).states;
        rising.stacking += stacking_term(lower, rising.rows, states);
        rising.rows = std::move(states);
      });
    }
    once([&] { rising.log_weight = mean_log_weight(rbm, rising.rows, checkpoint); });
  };

  once([&] { found.train = mean_log_weight(rbm, *data, checkpoint); });
  rise(job.data, most_bounded_rows, "training rows", found.some_train);
  if (job.test) rise(*job.test, job.test->facts.rows, "test rows", found.test);
  if (job.exact()) {
    once([&] { found.forward.value = exact_log_z(rbm, checkpoint); });
  } else {
    once([&] { found.forward = anneal(Annealing::forward, "forward"); });
    once([&] { found.reverse = anneal(Annealing::reverse, "reverse"); });
  }
  return likelihood_outputs(job, found);
}

Cost likelihood_cost(const LikelihoodJob& job) {
  const TrainingSize size{job.input.facts.rows, job.input.facts.columns, job.layer.facts.columns,
                          job.layer.place.layer == 1};
  const auto weighing_seconds = [](double rows, size_t inputs, size_t units) {
    return rows * (5e-8 + panels_for(units) * (1e-8 + 3e-10 * inputs));
  };
  const size_t rising =
      std::min(size.rows, most_bounded_rows) + (job.test ? job.test->facts.rows : 0);
  double seconds = weighing_seconds(size.rows + rising, size.inputs, size.units);
  size_t inputs = job.data.facts.columns;
  for (const Layer& layer : job.below) {
    seconds += training_seconds({rising, inputs, layer.facts.columns}, {.epochs = 0}) +
               2 * weighing_seconds(rising, inputs, layer.facts.columns);
    inputs = layer.facts.columns;
  }
  if (job.exact()) {
    const auto [narrow, wide] = std::minmax(size.inputs, size.units);
    seconds += weighing_seconds(std::exp2(narrow), narrow, wide);
  } else {
    // Units flip more often on the way than at the model's own temperature.
    seconds += 2.0 * job.annealing.chains * job.annealing.steps *
               (2e-8 + gibbs_step_seconds(size.inputs, size.units, size.on_data ? 0.3 : 0.45));
  }
  return {seconds, training_bytes(size, {.batch = job.annealing.chains}), "likelihood", [] {
            return training_trial({64, 500, 250}, {});
          }};
}

Task likelihood_task(const LikelihoodJob& job, const Definition& annealing) {
  Task task = task_on(job.layer, "likelihood", 2);
  if (!job.exact()) task.definition.with(annealing);
  std::vector<Layer> sources = job.below;
  sources.push_back(job.data);
  if (job.test) {
    sources.push_back(*job.test);
    task.definition.with("test rows", job.test->digest);
  }
  std::set<TaskId> needs(task.needs.begin(), task.needs.end());
  for (const Layer& source : sources) needs.insert(source.needs.begin(), source.needs.end());
  task.needs.assign(needs.begin(), needs.end());
  task.capacity.scalars = likelihood::kind.scalars();
  task.cost = likelihood_cost(job);
  task.run = [job](const TaskContext& context) { return measure_likelihood(job, context); };
  return task;
}

void plan_likelihood(Study& study) {
  const Selection selection = read_selection(study, "likelihood");
  const Settings settings = study.settings.table("likelihood");
  const auto keys = read_keys<LikelihoodKeys>(settings);
  if (!study.runs("likelihood")) return;
  if (study.networks.empty()) {
    study.settings.table("analysis")
        .reject("run",
                "likelihood measures trained networks, and the study has none. Give "
                "network.layers, or leave it out.");
  }
  for (const Network& network : study.networks) {
    const DataSet& data = find_data(study, network.data, settings, "data");
    for (size_t i = 0; i < network.layers.size(); ++i) {
      if (!selection.covers(network.layers[i].place)) continue;
      LikelihoodJob job{network.layers[i], input_of(study, network, i), data.train, data.test, {},
                        keys.annealing};
      job.below.assign(network.layers.begin(), network.layers.begin() + i);
      study.plan.add(likelihood_task(job, definition_of(keys)));
    }
  }
}

const Registered<Planner> likelihood_planner([] {
  return Planner{Stage::analyses, "likelihood", plan_likelihood, {keys_of<LikelihoodKeys>()}};
});

}  // namespace
}  // namespace abstrata
