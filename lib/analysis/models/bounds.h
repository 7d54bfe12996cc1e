#pragma once

#include <functional>
#include <vector>

#include "core/bit_matrix.h"
#include "core/checkpoint.h"
#include "statistics/estimate.h"

namespace abstrata {

/// A layer whose units are independent once its input is known.
struct MixtureSource {
  /// The units' log-odds in nats, a row for each of `count` rows of the data from `first` on. Pass
  /// 0 is for the inputs that the layer's states were drawn from, and each other for a fresh draw
  /// of the same rows' inputs. It is called from several threads.
  std::function<Matrix<float>(size_t pass, size_t first, size_t count)> log_odds;
  size_t most_passes = 1;  ///< A power of two: 1 where the inputs are the data themselves.
  bool recording = false;
};

/// Bounds, in bits, on the layer's entropy over the source that the data's rows came from.
struct EntropyBounds {
  Estimate lower;
  Estimate upper;
  size_t passes = 0;
  // -log2 of the probability of each held-out row's state, or NaN where that was not worked out.
  std::vector<double> lower_costs;  ///< Under the mixture of all the rows.
  std::vector<double> upper_costs;  ///< Without the row itself and its neighbours.
};

/// `held_out` lists two or more rows of `states`, in rising order, and at most a fifth of them.
EntropyBounds bound_entropy(const MixtureSource& source, const BitMatrix& states,
                            const std::vector<size_t>& held_out, Checkpoint& checkpoint);

/// The nominal seconds of one core for each pass, without those of `log_odds`.
double bounds_pass_seconds(size_t rows, size_t units);

}  // namespace abstrata
