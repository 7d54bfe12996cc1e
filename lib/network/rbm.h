#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/array.h"
#include "core/bit_matrix.h"
#include "core/matrix.h"
#include "core/random.h"

namespace abstrata {

/// The most units on either side. The rounding of weights grows with the number that are summed,
/// and here reaches about 7% of their size.
constexpr size_t most_units = 16384;

/// A restricted Boltzmann machine over bits: p(v, h) is proportional to exp(v W h + a v + b h).
struct Rbm {
  size_t inputs() const { return weights.rows; }
  size_t units() const { return weights.columns; }

  bool operator==(const Rbm&) const = default;
  void serialise(auto& archive) { archive(weights, visible_bias, hidden_bias); }

  Matrix<float> weights;  ///< Inputs x units.
  std::vector<float> visible_bias;
  std::vector<float> hidden_bias;
};

/// A random `most` of the rows, or all, in their order.
BitMatrix some_rows(const BitMatrix& data, size_t most, RandomKey key);

/// The share of rows in which each column is 1.
std::vector<float> column_means(const BitMatrix& data);

/// The log-odds of each column, with its mean kept 1e-4 from 0 and 1.
std::vector<float> column_log_odds(const BitMatrix& data);

/// Where training starts: weights from N(0, 0.01^2), and the biases of independent columns.
Rbm initial_rbm(const BitMatrix& data, size_t units, RandomKey key);

/// Puts together the arrays "weights", "visible_bias" and "hidden_bias".
Rbm rbm_from_arrays(const std::function<Array(const std::string& name)>& read);

/// The same machine with its visible and hidden sides exchanged.
Rbm mirrored(const Rbm& rbm);

}  // namespace abstrata
