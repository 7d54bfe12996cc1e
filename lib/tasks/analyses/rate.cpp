// [rate.NAME]: Laplace's posterior of a rate.

#include "analysis/rate.h"

#include "plan/study.h"

namespace abstrata {
namespace {

double read_open_probability(const Settings& table, const std::string& key, double fallback) {
  const double value = table.real(key, fallback);
  if (value <= 0 || value >= 1) {
    table.reject(key, fmt::format("found {}. Give a number above 0 and below 1, such as {}.", value,
                                  fallback));
  }
  return value;
}

Task rate_task(const std::string& name, const Settings& table) {
  const int64_t successes = table.integer("successes", Settings::required, {0, most_rate_trials});
  const int64_t trials = table.integer("trials", Settings::required, {0, most_rate_trials});
  if (successes > trials) {
    table.reject("successes",
                 fmt::format("{} successes cannot come from {} trials. The trials count "
                             "the successes and the failures.",
                             successes, trials));
  }
  const double level = read_open_probability(table, "above", 0.5);
  const double credibility = read_open_probability(table, "credibility", 0.95);

  Task task{"rate", {name}, "/rates/" + name, Definition("rate", 1)};
  task.definition.with("successes", successes).with("trials", trials);
  task.definition.with("above", level).with("credibility", credibility);
  const ArrayShape curve{Element::float64, {rate_curve_points}};
  task.capacity = {12, {{"rates", curve}, {"densities", curve}}};
  task.cost.seconds = 1e-3;
  task.run = [=](const TaskContext&) {
    const RatePosterior posterior = rate_posterior(successes, trials, level, credibility);
    return Outputs{{{"rate.successes", static_cast<double>(successes)},
                    {"rate.trials", static_cast<double>(trials)},
                    {"rate.mean", posterior.mean},
                    {"rate.deviation", posterior.deviation},
                    {"rate.credibility", credibility},
                    {"rate.lower", posterior.lower},
                    {"rate.upper", posterior.upper},
                    {"rate.level", level},
                    {"rate.above", posterior.above},
                    {"rate.below", posterior.below},
                    {"rate.log10_above", posterior.log10_above},
                    {"rate.log10_below", posterior.log10_below}},
                   {{"rates", Array(posterior.rates)}, {"densities", Array(posterior.densities)}}};
  };
  return task;
}

void plan_rates(Study& study) {
  const Settings rates = study.settings.table("rate");
  for (const std::string& name : rates.names()) study.plan.add(rate_task(name, rates.table(name)));
}

const Planner rate_planner(Stage::other, "rate", plan_rates);

}  // namespace
}  // namespace abstrata
