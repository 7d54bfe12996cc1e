#include "analysis/ising/measures/measures.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "analysis/information.h"
#include "statistics/autocorrelation.h"

namespace abstrata {
namespace {

/// Calls `visit(rows)` for each distinct state, with the rows that have it in rising order.
void for_each_state(const BitMatrix& states, const auto& visit) {
  std::vector<size_t> order(states.rows());
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](size_t left, size_t right) {
    return std::ranges::lexicographical_compare(states.row(left), states.row(right));
  };
  std::ranges::stable_sort(order, before);
  for (size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && !before(order[first], order[end])) ++end;
    visit(std::span<const size_t>(order).subspan(first, end - first));
  }
}

/// How many independent rows would count the states as well as a recording does. Each state adds to
/// the bias of counting in proportion to how its count varies between long stretches.
size_t rows_worth_for_counting(const BitMatrix& states) {
  constexpr size_t stretches = 32;
  const size_t rows = states.rows();
  if (rows < 2 * stretches) return rows;
  double dispersions = 0;
  double distinct = 0;
  for_each_state(states, [&](std::span<const size_t> seen) {
    std::array<double, stretches> counts{};
    for (const size_t row : seen) ++counts[row * stretches / rows];
    const double variance = std::pow(stretches * mean_with_error(counts).error, 2);
    const auto count = static_cast<double>(seen.size());
    dispersions += variance / std::max(count * (1 - count / static_cast<double>(rows)), 0.5);
    ++distinct;
  });
  return std::llround(static_cast<double>(rows) / std::max(dispersions / distinct, 1.0));
}

/// The KL divergence of the frequencies of `rows` from the model, in bits. Its error is that of
/// having only these rows, without that of log Z.
Estimate kl_of_rows(const IsingFit& fit, const BitMatrix& rows, bool recording) {
  std::vector<double> log_ratios = ising_costs(fit.model, fit.check.log_z.value, rows);
  for_each_state(rows, [&](std::span<const size_t> seen) {
    const double log_share =
        std::log2(static_cast<double>(seen.size()) / static_cast<double>(rows.rows()));
    for (const size_t row : seen) log_ratios[row] += log_share;
  });
  if (rows.rows() == 1) return {log_ratios.front()};
  return mean_of_rows(std::move(log_ratios), recording);
}

/// The mean over several sets of `rows` drawn rows, where there are enough.
Estimate mean_kl_of_draws(const IsingFit& fit, size_t rows) {
  const size_t sets = std::min<size_t>(fit.check.drawn.rows() / rows, 16);
  Estimate mean{0, 0};
  std::vector<size_t> members(rows);
  for (size_t set = 0; set < sets; ++set) {
    std::iota(members.begin(), members.end(), set * rows);
    const Estimate kl = kl_of_rows(fit, select_rows(fit.check.drawn, members), false);
    mean.value += kl.value / static_cast<double>(sets);
    mean.error = std::hypot(mean.error, kl.error / static_cast<double>(sets));
  }
  return mean;
}

double kl_of_shared_states(const BitMatrix& states, const BitMatrix& drawn) {
  const size_t rows = states.rows();
  BitMatrix both(2 * rows, states.columns());
  const auto middle = std::ranges::copy(states.words(), both.words().begin()).out;
  std::ranges::copy(drawn.words().first(states.words().size()), middle);
  double sum = 0;
  for_each_state(both, [&](std::span<const size_t> seen) {
    const auto in_data = static_cast<double>(std::ranges::lower_bound(seen, rows) - seen.begin());
    const double in_drawn = static_cast<double>(seen.size()) - in_data;
    if (in_data > 0 && in_drawn > 0) sum += in_data * std::log2(in_data / in_drawn);
  });
  return sum / static_cast<double>(rows);
}

}  // namespace

IsingMeasures measure_ising(const BitMatrix& states, const IsingFit& fit, bool recording,
                            RandomKey key) {
  IsingMeasures result;
  Information counted = measure_information(states);
  const double misfit = in_bits({fit.check.entropy_misfit}).value;
  result.entropy = in_bits(fit.check.entropy);
  result.entropy.error = std::hypot(result.entropy.error, misfit);
  result.cross_entropy = cross_entropy(fit, states);
  const double of_log_z = result.cross_entropy.error;
  const Estimate kl = kl_of_rows(fit, states, recording);
  const size_t worth = recording ? rows_worth_for_counting(states) : states.rows();
  Estimate floor = mean_kl_of_draws(fit, worth);
  // The frequencies of rows seen once do not follow the model's entropy as its likelihood does.
  floor.error = std::hypot(floor.error, counted.unseen * misfit);
  result.kl = {kl.value, std::hypot(kl.error, of_log_z)};
  result.kl_floor = {floor.value, std::hypot(floor.error, of_log_z)};
  result.excess = {kl.value - floor.value, std::hypot(kl.error, floor.error)};  // Log Z cancels.
  counted.bias *= static_cast<double>(states.rows()) / static_cast<double>(worth);
  result.kl_is_biased = counted.biased_beyond(result.kl.error);
  // The floor is the bias of counting the model's states, so only the difference is left.
  counted.bias = std::abs(counted.bias - floor.value);
  result.excess_is_biased = result.kl_is_biased && counted.biased_beyond(result.excess.error);
  result.kl_shared = kl_of_shared_states(states, fit.check.drawn);
  result.beyond_pairs = compare_beyond_pairs(states, fit.check.drawn, recording, key);
  return result;
}

}  // namespace abstrata
