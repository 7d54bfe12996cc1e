#include "analysis/models/autoregressive.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/models/independent.h"
#include "analysis/models/nade.h"

namespace abstrata {
namespace {

NadePlan nade_plan(size_t rows, size_t units) {
  const auto count = static_cast<double>(rows);
  const size_t batch = rows < 10'000 ? 64 : 128;
  const double rows_shown = std::max(1600 * std::sqrt(count), 2 * count);
  return {.hidden = whole_panels(std::clamp<size_t>(std::min(8 * units, rows / 16), 1, 256)),
          .batch = batch,
          .steps = static_cast<size_t>(rows_shown) / batch,
          .rate = std::min(0.04, 0.13 * std::pow(count, -0.2))};
}

/// A small and brief fit, which is enough to compare penalties.
NadePlan pilot_plan(NadePlan plan) {
  plan.hidden = whole_panels(plan.hidden / 4);
  plan.steps /= 2;
  return plan;
}

double nade_seconds(const NadePlan& plan, size_t units) {
  const auto n = static_cast<double>(units);
  return static_cast<double>(plan.steps * plan.batch) * (n + 4) *
         (8e-10 + 6.6e-11 * static_cast<double>(plan.hidden) + 1.2e-11 * n);
}

/// Networks in the mixture: more where they are cheap.
size_t member_count(size_t units) { return units > 100 ? 2 : 4; }

struct ValidationFold {
  BitMatrix trained;
  BitMatrix checked;
};

/// Sets aside the `index`-th of several disjoint parts, from two or more rows.
ValidationFold validation_fold(const BitMatrix& rows, bool recording, size_t index, RandomKey key) {
  std::vector<size_t> order = Random(key).permutation(rows.rows());
  if (recording) std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin(), order.begin() + static_cast<ptrdiff_t>(index * order.size() / 4),
              order.end());
  const size_t size = std::clamp<size_t>(rows.rows() / 10, 1, recording ? 8000 : 2000);
  return {select_rows(rows, std::span(order).subspan(size)),
          select_rows(rows, std::span(order).first(size))};
}

/// Raises the penalty for as long as pilots gain by it.
double choose_penalty(const ValidationFold& fold, const std::vector<size_t>& order, NadePlan plan,
                      RandomKey key, Checkpoint& checkpoint) {
  constexpr double factor = 2.5;
  double next = 0.35;
  double least_cost = INFINITY;
  const auto tracked = checkpoint.track("autoregressive.pilots", next, least_cost);
  for (; next < 10; next *= factor) {
    plan.penalty = next;
    const std::vector<double> costs = nade_costs(
        fit_nade(fold.trained, fold.checked, order, plan, key, checkpoint), fold.checked);
    const double cost = std::accumulate(costs.begin(), costs.end(), 0.);
    if (cost >= least_cost) break;
    least_cost = cost;
  }
  return next / factor;
}

/// Neighbouring columns often belong together, so the first two orders keep them so.
std::vector<size_t> member_order(std::vector<size_t> columns, size_t member, RandomKey key) {
  if (member >= 2) Random(key).shuffle(std::span(columns));
  if (member % 2 != 0) std::ranges::reverse(columns);
  return columns;
}

std::vector<double> costs_of_other_columns(const BitMatrix& fitted, const BitMatrix& scored,
                                           const std::vector<size_t>& modelled) {
  std::vector<size_t> others;
  for (size_t column = 0; column < fitted.columns(); ++column) {
    if (!std::ranges::binary_search(modelled, column)) others.push_back(column);
  }
  return independent_costs(select_columns(fitted, others), select_columns(scored, others));
}

}  // namespace

AutoregressiveScores score_autoregressive(const BitMatrix& fitted, const BitMatrix& scored,
                                          bool recording, RandomKey key, Checkpoint& checkpoint) {
  // A network would grow ever surer of a constant column, and pay dearly for one exception.
  const std::vector<size_t> varying = columns_that_vary(fitted);
  if (varying.size() < 2) return {independent_costs(fitted, scored)};
  const auto fold = [&](size_t index) {
    return validation_fold(fitted, recording, index, key.with("folds"));
  };
  NadePlan plan = nade_plan(fitted.rows(), varying.size());
  plan.penalty = 0;
  bool searched = false;
  std::vector<std::vector<double>> members;
  const auto tracked =
      checkpoint.track("autoregressive", searched, plan.triplets, plan.penalty, members);
  if (!searched) plan.triplets = find_hidden_triplets(fitted, key.with("triplets"), checkpoint);
  searched = true;
  if (plan.penalty == 0) {
    plan.penalty =
        choose_penalty(fold(0), varying, pilot_plan(plan), key.with("pilot"), checkpoint);
  }
  while (members.size() < member_count(varying.size())) {
    const size_t member = members.size();
    const ValidationFold rows = fold(member);
    const Nade nade =
        fit_nade(rows.trained, rows.checked, member_order(varying, member, key.with("order")), plan,
                 key.with(member), checkpoint);
    members.push_back(nade_costs(nade, scored));
  }
  std::vector<double> costs = costs_of_other_columns(fitted, scored, varying);
  for (size_t row = 0; row < costs.size(); ++row) {
    double least = INFINITY;
    for (const std::vector<double>& member : members) least = std::min(least, member[row]);
    double sum = 0;
    for (const std::vector<double>& member : members) sum += std::exp2(least - member[row]);
    costs[row] += least - std::log2(sum / static_cast<double>(members.size()));
  }
  return {costs, plan.penalty};
}

double autoregressive_seconds(size_t rows, size_t units) {
  const NadePlan plan = nade_plan(rows, units);
  return 3 * nade_seconds(pilot_plan(plan), units) +
         static_cast<double>(member_count(units)) * nade_seconds(plan, units);
}

double autoregressive_bytes(size_t rows, size_t units) {
  const auto n = static_cast<double>(units);
  // Five copies of the weights, and four more while a checkpoint is written.
  return 36 * n * (n + 512) + static_cast<double>(rows) * (64 + n);
}

}  // namespace abstrata
