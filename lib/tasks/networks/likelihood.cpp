#include "network/likelihood.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "network/annealing.h"
#include "network/cost.h"
#include "plan/selection.h"
#include "quantities/likelihood.h"
#include "tasks/networks/train.h"

namespace abstrata {
namespace {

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
  std::optional<Layer> test;
  std::vector<Layer> below;  ///< What the test rows pass through.
  AnnealingOptions annealing;
};

/// The results so far: each stage's are kept when a later one is interrupted.
struct LikelihoodStages {
  void serialise(auto& archive) { archive(done, train, test, forward, reverse, test_rows); }

  size_t done = 0;
  double train = 0;
  double test = 0;
  Estimate forward{0, NAN};
  Estimate reverse{0, 0};
  BitMatrix test_rows;
};

Outputs likelihood_outputs(const LikelihoodJob& job, const LikelihoodStages& found) {
  const auto [log_z, error] = found.forward;
  const bool trusted = job.exact() || estimates_agree(found.forward, found.reverse);
  const Flag flag = trusted ? Flag::none : Flag::unconverged;
  Outputs outputs{
      {likelihood::train(found.train - log_z, error, flag), likelihood::log_z(log_z, error, flag)}};
  if (job.test) outputs.scalars.push_back(likelihood::test(found.test - log_z, error, flag));
  if (!job.exact()) outputs.scalars.push_back(likelihood::log_z_reverse(found.reverse, flag));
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

  once([&] { found.train = mean_log_weight(rbm, *data, checkpoint); });
  if (job.test) {
    once([&] { found.test_rows = *job.test->bits(context); });
    for (const Layer& layer : job.below) {
      once([&] {
        const RoundedRbm model(read_rbm(context, layer.needs.front()));
        found.test_rows =
            pass_up(model, found.test_rows, layer.digest.with("test rows"), checkpoint).states;
      });
    }
    once([&] { found.test = mean_log_weight(rbm, found.test_rows, checkpoint); });
  }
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
  const size_t test_rows = job.test ? job.test->facts.rows : 0;
  double seconds = weighing_seconds(size.rows + test_rows, size.inputs, size.units);
  size_t inputs = job.test ? job.test->facts.columns : 0;
  for (const Layer& layer : job.below) {
    seconds += training_seconds({test_rows, inputs, layer.facts.columns}, {.epochs = 0});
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
  Task task = task_on(job.layer, "likelihood", 1);
  if (!job.exact()) task.definition.with(annealing);
  std::vector<Layer> sources = job.below;
  sources.push_back(job.input);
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
    const std::optional<Layer>& test = find_data(study, network.data, settings, "data").test;
    for (size_t i = 0; i < network.layers.size(); ++i) {
      if (!selection.covers(network.layers[i].place)) continue;
      LikelihoodJob job{network.layers[i], input_of(study, network, i), test, {}, keys.annealing};
      if (test) job.below.assign(network.layers.begin(), network.layers.begin() + i);
      study.plan.add(likelihood_task(job, definition_of(keys)));
    }
  }
}

const Registered<Planner> likelihood_planner([] {
  return Planner{Stage::analyses, "likelihood", plan_likelihood, {keys_of<LikelihoodKeys>()}};
});

}  // namespace
}  // namespace abstrata
