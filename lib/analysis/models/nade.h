#pragma once

#include <vector>

#include "analysis/models/hidden_triplets.h"
#include "core/checkpoint.h"
#include "core/random.h"
#include "kernels/floats/nade.h"

namespace abstrata {

/// One autoregressive network over some columns of a matrix.
struct Nade {
  std::vector<size_t> order;  ///< The columns, as they are predicted.
  std::vector<float> means;   ///< By input.
  std::vector<float> base;    ///< By unit: its log-odds where all weights are 0.
  NadeWeights weights;

  void serialise(auto& archive) { archive(order, means, base, weights); }
};

/// -log2 of the probability of each row's values in the network's columns.
std::vector<double> nade_costs(const Nade& nade, const BitMatrix& rows);

struct NadePlan {
  size_t hidden = 64;  ///< A multiple of 32.
  size_t batch = 64;   ///< Likewise.
  size_t steps = 1000;
  double rate = 0.01;  ///< At the start. It falls to 0.
  /// A weight stays near 0 unless its gradient over all the rows is this many standard errors. The
  /// penalty fades for large weights, which it would only bias.
  double penalty = 1;
  /// Of the network's columns. Hidden units start as detectors of the first so many.
  std::vector<HiddenTriplet> triplets;
};

/// Trains a network on `rows`, and returns it as it was when it did best on `validation`. Both have
/// at least one row, and `order` at least one column.
Nade fit_nade(const BitMatrix& rows, const BitMatrix& validation, const std::vector<size_t>& order,
              const NadePlan& plan, RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata
