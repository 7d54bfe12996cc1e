#include <algorithm>
#include <array>

#include "quantities/ising.h"
#include "tasks/analyses/ising.h"
#include "tasks/analyses/ising_cost.h"

namespace abstrata {
namespace {

/// The entries of the array `check`, in order.
auto stored_numbers_of(IsingCheck& check) {
  return std::array{&check.log_z.value,         &check.log_z.error,     &check.log_z_reverse.value,
                    &check.log_z_reverse.error, &check.entropy.value,   &check.entropy.error,
                    &check.entropy_misfit,      &check.moment_error,    &check.moment_noise,
                    &check.worst_moment,        &check.collective_error};
}

Outputs fit_outputs(IsingFit fit, size_t draws) {
  std::vector<double> numbers;
  for (const double* number : stored_numbers_of(fit.check)) numbers.push_back(*number);
  BitMatrix drawn(draws, fit.model.units());
  std::copy_n(fit.check.drawn.words().begin(), drawn.words().size(), drawn.words().begin());
  return {.arrays = {ising_fit::terms(fit.model.terms.pairs),
                     ising_fit::count_terms(fit.model.terms.counts),
                     ising_fit::constant_units(fit.model.uncounted), ising_fit::check(numbers),
                     ising_fit::drawn(pack_bytes(drawn))}};
}

}  // namespace

void IsingFitKeys::declare(Keys& keys) {
  keys.add("prior", prior, "the deviation of a Gaussian prior on each coupling",
           {.bounds = {1e-3, 1e6}, .words = {"none"}});
  keys.add("budget", budget, "the most work for a sampled fit, in nominal seconds",
           {.bounds = {0, 1e9}, .words = {"auto"}});
}

TaskId plan_ising_fit(Study& study, const Layer& layer, bool all_rows, IsingFeatures features) {
  const auto keys = read_keys<IsingFitKeys>(study.settings.table("ising"));
  const bool counts = features == IsingFeatures::pairs_and_count;
  const size_t units = layer.facts.columns;
  const size_t rows = layer.facts.rows - (all_rows ? 0 : layer.facts.rows / 5);
  const size_t draws = all_rows ? ising_draws(rows) : 0;
  Task task = task_on(layer, "ising_fit", ising_fit_version);
  task.group =
      layer.group + (counts ? "/k_pairwise_fit" : "/ising_fit") + (all_rows ? "" : "_held_out");
  task.definition.with(definition_of(keys)).with("counts", counts).with("all rows", all_rows);
  IsingCheck check;
  task.capacity.arrays = {ising_fit::terms.room({units, units}),
                          ising_fit::count_terms.room({counts ? units + 1 : 0}),
                          ising_fit::constant_units.room({units}),
                          ising_fit::check.room({stored_numbers_of(check).size()}),
                          ising_fit::drawn.room({draws, bytes_for(units)})};
  task.cost = ising_fit_cost(rows, units, keys.options(features));
  task.run = [layer, all_rows, draws,
              options = keys.options(features)](const TaskContext& context) {
    BitMatrix states = *layer.bits(context);
    if (!all_rows) states = select_rows(states, held_out_split(layer).fitted);
    return fit_outputs(fit_ising(states, options, draws, context.key, context.checkpoint), draws);
  };
  return study.plan.add(std::move(task));
}

IsingFit read_ising_fit(const TaskContext& context, TaskId task) {
  return ising_fit_from_arrays([&](const std::string& name) { return context.read(task, name); });
}

IsingFit ising_fit_from_arrays(const std::function<Array(const std::string&)>& array) {
  const std::vector<int64_t> constant = array(ising_fit::constant_units.name).vector<int64_t>();
  IsingFit fit{{{array(ising_fit::terms.name).matrix<double>(),
                 array(ising_fit::count_terms.name).vector<double>()},
                {constant.begin(), constant.end()}}};
  const std::vector<double> numbers = array(ising_fit::check.name).vector<double>();
  size_t next = 0;
  for (double* number : stored_numbers_of(fit.check)) *number = numbers.at(next++);
  fit.check.drawn = unpack_bytes(array(ising_fit::drawn.name).matrix<uint8_t>(), fit.model.units());
  return fit;
}

}  // namespace abstrata
