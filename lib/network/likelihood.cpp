#include "network/likelihood.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "kernels/softplus.h"
#include "network/chains.h"
#include "statistics/importance.h"
#include "system/threads.h"

namespace abstrata {
namespace {

using FillRows = std::function<void(size_t first, BitMatrix& rows)>;
using Summarise = double (*)(std::span<const double>);

/// Goes through `count` visible states in pieces, and summarises each piece's ln p + ln Z.
std::vector<double> summarise_log_weights(const Rbm& rbm, size_t count, const FillRows& fill,
                                          Summarise summarise, Checkpoint& checkpoint) {
  constexpr size_t rows_in_piece = 512;
  constexpr size_t pieces_in_round = 16;
  const PanelledRbm panelled(rbm);
  std::vector<double> summaries((count + rows_in_piece - 1) / rows_in_piece);
  size_t done = 0;
  const auto tracked = checkpoint.track("log weights", done, summaries);
  while (done < summaries.size()) {
    const size_t pieces = std::min(pieces_in_round, summaries.size() - done);
    parallel_for(pieces, [&](size_t piece) {
      const size_t first = (done + piece) * rows_in_piece;
      BitMatrix rows(std::min(rows_in_piece, count - first), rbm.inputs());
      fill(first, rows);
      std::vector<double> values(rows.rows());
      for (size_t row = 0; row < rows.rows(); ++row) {
        double sum = 0;
        for_each_set_bit(rows.row(row), [&](size_t i) { sum += rbm.visible_bias[i]; });
        values[row] = sum;
      }
      add_softplus_sums(panelled.weights, rbm.hidden_bias, rows, values);
      summaries[done + piece] = summarise(values);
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
  const auto count_up = [](size_t first, BitMatrix& piece) {
    std::iota(piece.words().begin(), piece.words().end(), first);
  };
  return log_sum_exp(summarise_log_weights(narrow, size_t{1} << narrow.inputs(), count_up,
                                           log_sum_exp, checkpoint));
}

}  // namespace abstrata
