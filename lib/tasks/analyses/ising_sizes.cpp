#include <algorithm>
#include <functional>

#include "analysis/ising/measures/heat.h"
#include "analysis/ising/measures/subsets.h"
#include "quantities/ising.h"
#include "tasks/analyses/ising.h"
#include "tasks/analyses/ising_cost.h"

namespace abstrata {
namespace {

Outputs outputs_of_subsets(const std::vector<SubsetFit>& fits) {
  const size_t size = fits.front().units.size();
  const auto flag_unless_all = [&](bool SubsetFit::*passed) {
    return std::ranges::all_of(fits, passed) ? Flag::none : Flag::unconverged;
  };
  const auto of_each = [&](const auto& value) {
    std::vector<double> values;
    values.reserve(fits.size());
    for (const SubsetFit& fit : fits) values.push_back(std::invoke(value, fit));
    return values;
  };
  const auto mean = [&](const Quantity& quantity, const auto& value, Flag flag) {
    Scalar scalar = quantity(mean_with_error(of_each(value)), flag);
    scalar.item = std::to_string(size);
    return scalar;
  };
  const auto peak = [](const SubsetFit& fit) { return std::ranges::max(fit.heat); };
  const auto peak_temperature = [](const SubsetFit& fit) {
    return heat_temperature(std::ranges::max_element(fit.heat) - fit.heat.begin());
  };
  Matrix<int64_t> units(fits.size(), size);
  Matrix<double> heat(fits.size(), heat_temperatures);
  for (size_t set = 0; set < fits.size(); ++set) {
    std::ranges::copy(fits[set].units, units.row(set).begin());
    std::ranges::copy(fits[set].heat, heat.row(set).begin());
  }
  const Flag fitted = flag_unless_all(&SubsetFit::converged);
  const Flag cooled = flag_unless_all(&SubsetFit::heat_converged);
  return {{mean(ising_sizes::entropy, &SubsetFit::entropy, fitted),
           mean(ising_sizes::gain, &SubsetFit::gain, fitted),
           mean(ising_sizes::activity_error, &SubsetFit::activity_error, fitted),
           mean(ising_sizes::heat_peak, peak, cooled),
           mean(ising_sizes::peak_temperature, peak_temperature, cooled)},
          {ising_sizes::units(units), ising_sizes::entropies(of_each(&SubsetFit::entropy)),
           ising_sizes::temperatures(all_heat_temperatures()), ising_sizes::heat(heat)}};
}

}  // namespace

Task ising_size_task(const Layer& layer, const IsingFitKeys& keys, size_t size, size_t sets) {
  if (size == layer.facts.columns) sets = 1;
  const IsingOptions options = keys.options(IsingFeatures::pairs);
  Task task = task_on(layer, "ising_sizes", ising_fit_version);
  task.group += "/" + std::to_string(size);
  task.definition.with(definition_of(keys)).with("size", size).with("ising.sets", sets);
  task.capacity = {ising_sizes::kind.scalars(),
                   {ising_sizes::units.room({sets, size}), ising_sizes::entropies.room({sets}),
                    ising_sizes::temperatures.room({heat_temperatures}),
                    ising_sizes::heat.room({sets, heat_temperatures})}};
  task.cost = ising_size_cost(layer.facts, options, size, sets);
  task.run = [layer, options, size, sets](const TaskContext& context) {
    return outputs_of_subsets(
        fit_subsets(*layer.bits(context), options, size, sets, context.key, context.checkpoint));
  };
  return task;
}

}  // namespace abstrata
