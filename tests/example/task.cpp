#include "plan/selection.h"
#include "quantities/density.h"

namespace abstrata {
namespace {

struct DensityKeys {
  static constexpr auto table = "density";
  void declare(Keys& keys) {
    keys.add("above", above, "a busy unit's least rate", {.bounds = {0, 1}});
  }
  double above = 0.5;
};

Outputs measure_density(const BitMatrix& states, double above) {
  std::vector<double> rates;
  for (const size_t ones : column_counts(states)) rates.push_back(1.0 * ones / states.rows());
  const auto busy = std::ranges::count_if(rates, [&](double rate) { return rate > above; });
  return {{density::busy(1.0 * busy / rates.size())}, {density::rates(rates)}};
}

void plan_density(Study& study) {
  const auto keys = read_keys<DensityKeys>(study.settings.table("density"));
  for (const Layer& layer : layers_to_measure(study, "density", Measures::bits_of_layers)) {
    Task task = task_on(layer, "density", /*version=*/1);
    task.definition.with(definition_of(keys));
    task.capacity = {density::kind.scalars(), {density::rates.room({layer.facts.columns})}};
    task.run = [=](const TaskContext& context) {
      return measure_density(*layer.bits(context), keys.above);
    };
    study.plan.add(std::move(task));
  }
}

const Registered<Planner> density_planner([] {
  return Planner{Stage::analyses,
                 "density",
                 plan_density,
                 {keys_of<DensityKeys>()},
                 {"Counts the busy columns of a file.", "votes.csv"}};
});

}  // namespace
}  // namespace abstrata
