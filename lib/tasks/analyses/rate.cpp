// [rate.NAME]: Laplace's posterior of a rate.

#include "analysis/rate.h"

#include "plan/study.h"
#include "quantities/rate.h"

namespace abstrata {
namespace {

struct RateKeys {
  static constexpr auto table = "rate.NAME";
  void declare(Keys& keys) {
    const KeyRule count{.bounds = {0, most_rate_trials}, .required = true};
    keys.add("successes", successes, "how many trials succeeded", count);
    keys.add("trials", trials, "how many there were", count);
    keys.add("above", above, "the level whose tail is wanted", {.value_name = "RATE"});
    keys.add("credibility", credibility, "the interval's probability", {.value_name = "P"});
  }

  int64_t successes = 0;
  int64_t trials = 0;
  double above = 0.5;
  double credibility = 0.95;
};

void require_open_probability(const Settings& table, const std::string& key, double value) {
  if (value > 0 && value < 1) return;
  table.reject(key, fmt::format("found {}. Give a number above 0 and below 1.", value));
}

Task rate_task(const std::string& name, const Settings& table) {
  const auto keys = read_keys<RateKeys>(table);
  if (keys.successes > keys.trials) {
    table.reject("successes",
                 fmt::format("{} successes cannot come from {} trials. The trials count "
                             "the successes and the failures.",
                             keys.successes, keys.trials));
  }
  require_open_probability(table, "above", keys.above);
  require_open_probability(table, "credibility", keys.credibility);

  Task task{"rate", {name}, "/rates/" + name, Definition("rate", 1)};
  task.definition.with("successes", keys.successes).with("trials", keys.trials);
  task.definition.with("above", keys.above).with("credibility", keys.credibility);
  task.capacity = {
      rate::kind.scalars(),
      {rate::rates.room({rate_curve_points}), rate::densities.room({rate_curve_points})}};
  task.cost.seconds = 1e-3;
  task.run = [keys](const TaskContext&) {
    const RatePosterior found =
        rate_posterior(keys.successes, keys.trials, keys.above, keys.credibility);
    return Outputs{
        {rate::successes(keys.successes), rate::trials(keys.trials), rate::mean(found.mean),
         rate::deviation(found.deviation), rate::credibility(keys.credibility),
         rate::lower(found.lower), rate::upper(found.upper), rate::level(keys.above),
         rate::above(found.above), rate::below(found.below), rate::log10_above(found.log10_above),
         rate::log10_below(found.log10_below)},
        {rate::rates(found.rates), rate::densities(found.densities)}};
  };
  return task;
}

void plan_rates(Study& study) {
  const Settings rates = study.settings.table("rate");
  for (const std::string& name : rates.names()) study.plan.add(rate_task(name, rates.table(name)));
}

const Registered<Planner> rate_planner([] {
  return Planner{Stage::rest, "rate", plan_rates, {keys_of<RateKeys>()}};
});

}  // namespace
}  // namespace abstrata
