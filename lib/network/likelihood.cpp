#include "network/likelihood.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "kernels/fields/softplus.h"
#include "network/sampling/chains.h"
#include "statistics/importance.h"
#include "system/threads.h"

namespace abstrata {
namespace {

using FillRows = std::function<void(size_t first, BitMatrix& rows)>;
using Summarise = double (*)(std::span<const double>);

constexpr size_t rows_weighed_together = 512;

/// ln p + ln Z of the states in one piece of `count`.
std::vector<double> piece_log_weights(const PanelledRbm& rbm, size_t count, size_t piece,
                                      const FillRows& fill) {
  const size_t first = piece * rows_weighed_together;
  BitMatrix rows(std::min(rows_weighed_together, count - first), rbm.visible_bias.size());
  fill(first, rows);
  std::vector<double> values(rows.rows());
  for (size_t row = 0; row < rows.rows(); ++row) {
    double sum = 0;
    for_each_set_bit(rows.row(row), [&](size_t i) { sum += rbm.visible_bias[i]; });
    values[row] = sum;
  }
  add_softplus_sums(rbm.weights, rbm.hidden_bias, rows, values);
  return values;
}

void count_up(size_t first, BitMatrix& piece) {
  std::iota(piece.words().begin(), piece.words().end(), first);
}

/// The running sums of weights, given their logarithms, up to a last of 1.
std::vector<double> cumulative_shares(std::vector<double> values) {
  const double total = log_sum_exp(values);
  double sum = 0;
  for (double& value : values) value = sum += std::exp(value - total);
  values.back() = 1;
  return values;
}

/// Goes through `count` visible states in pieces, and summarises each piece's ln p + ln Z.
std::vector<double> summarise_log_weights(const Rbm& rbm, size_t count, const FillRows& fill,
                                          Summarise summarise, Checkpoint& checkpoint) {
  constexpr size_t pieces_in_round = 16;
  const PanelledRbm panelled(rbm);
  std::vector<double> summaries((count + rows_weighed_together - 1) / rows_weighed_together);
  size_t done = 0;
  const auto tracked = checkpoint.track("log weights", done, summaries);
  while (done < summaries.size()) {
    const size_t pieces = std::min(pieces_in_round, summaries.size() - done);
    parallel_for(pieces, [&](size_t piece) {
      summaries[done + piece] = summarise(piece_log_weights(panelled, count, done + piece, fill));
    });
    done += pieces;
    checkpoint.reach();
  }
  return summaries;
}

double plain_sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

double mean_log_weight(const Rbm& rbm, const BitMatrix& rows, Checkpoint& checkpoint) {
  const auto copy = [&](size_t first, BitMatrix& piece) {
    copy_rows(rows, first, piece.rows(), piece, 0);
  };
  return plain_sum(summarise_log_weights(rbm, rows.rows(), copy, plain_sum, checkpoint)) /
         rows.rows();
}

double exact_log_z(const Rbm& rbm, Checkpoint& checkpoint) {
  const Rbm narrow = rbm.inputs() <= rbm.units() ? rbm : mirrored(rbm);
  return log_sum_exp(summarise_log_weights(narrow, size_t{1} << narrow.inputs(), count_up,
                                           log_sum_exp, checkpoint));
}

BitMatrix draw_visible_exactly(const Rbm& rbm, size_t count, RandomKey key,
                               Checkpoint& checkpoint) {
  const size_t states = size_t{1} << rbm.inputs();
  const std::vector<double> pieces =
      cumulative_shares(summarise_log_weights(rbm, states, count_up, log_sum_exp, checkpoint));
  Random random(key);
  const auto draw = [&](const std::vector<double>& shares) {
    return static_cast<size_t>(std::ranges::upper_bound(shares, random.uniform()) - shares.begin());
  };
  const PanelledRbm panelled(rbm);
  std::vector<std::vector<double>> within(pieces.size());
  BitMatrix rows(count, rbm.inputs());
  for (uint64_t& row : rows.words()) {
    const size_t piece = draw(pieces);
    if (within[piece].empty()) {
      within[piece] = cumulative_shares(piece_log_weights(panelled, states, piece, count_up));
    }
    row = piece * rows_weighed_together + draw(within[piece]);
  }
  return rows;
}

// ln p(v | h) - ln p(h | v) = ln p(v) - ln p(h), in which Z cancels.
double stacking_term(const Rbm& rbm, const BitMatrix& rows, const BitMatrix& states) {
  Checkpoint unsaved;
  return mean_log_weight(rbm, rows, unsaved) - mean_log_weight(mirrored(rbm), states, unsaved);
}

}  // namespace abstrata
