#pragma once

#include <cmath>
#include <vector>

#include "core/bit_matrix.h"
#include "core/random.h"

namespace abstrata {

/// A normal series of variance 1 that forgets its past in `bins` steps.
class Drift {
 public:
  Drift(double bins, Random& random) : kept_(std::exp(-1 / bins)), value_(random.normal()) {}
  double next(Random& random) {
    return value_ = kept_ * value_ + std::sqrt(1 - kept_ * kept_) * random.normal();
  }

 private:
  double kept_;
  double value_;
};

/// Cells that fire independently, given their rates. Those are log-normal, and multiplied by all of
/// the following. Sizes of drifts are standard deviations of the logarithm.
struct SimulatedCells {
  size_t cells = 60;
  size_t bins = 6000;
  double rate = 0.1;       ///< Spikes in a bin, of the median cell.
  double gain = 0;         ///< A drift of all cells over 100 bins.
  double down = 0;         ///< The share of the rate lost in down states: 5 bins between ups of 8.
  bool uneven = false;     ///< Each cell follows those two by its own fraction.
  double ripples = 0;      ///< The share of bins in which all rates are 8 times as high.
  double own = 0;          ///< A drift of each cell on its own,
  double own_bins = 100;   ///< over this many bins.
  size_t assemblies = 4;   ///< Of 8 cells each, from the cells 0, `spacing`, 2 `spacing`...
  size_t spacing = 6;      ///< Below 8, neighbours overlap.
  double activations = 0;  ///< The share of bins in which an assembly makes 70% of its cells fire.

  /// The same `seed` gives the same cells in every `epoch`.
  BitMatrix record(uint64_t seed, uint64_t epoch = 0) const {
    Random random(RandomKey{}.with("cells").with(seed));
    std::vector<double> rates(cells);
    std::vector<double> follows(cells, 1);
    for (double& one : rates) one = rate * std::exp(0.8 * random.normal());
    for (double& one : follows) one = uneven ? random.uniform() : 1;
    random = Random(RandomKey{}.with("epoch").with(seed).with(epoch));
    Drift shared(100, random);
    std::vector<Drift> drifts;
    for (size_t cell = 0; cell < cells; ++cell) drifts.emplace_back(own_bins, random);
    BitMatrix activity(bins, cells);
    bool up = true;
    for (size_t bin = 0; bin < bins; ++bin) {
      if (random.bernoulli(up ? 1 / 8.0 : 1 / 5.0)) up = !up;
      const double drift = gain * shared.next(random);
      const double ripple = random.bernoulli(ripples) ? 8 : 1;
      for (size_t cell = 0; cell < cells; ++cell) {
        const double slow = follows[cell] * drift + (own > 0 ? own * drifts[cell].next(random) : 0);
        const double state = up ? 1 : 1 - follows[cell] * down;
        const double spikes = rates[cell] * std::exp(slow) * state * ripple;
        activity.set(bin, cell, !random.bernoulli(std::exp(-spikes)));
      }
      for (size_t k = 0; k < assemblies; ++k) {
        if (!random.bernoulli(activations)) continue;
        for (const size_t cell : members(k)) {
          if (random.bernoulli(0.7)) activity.set(bin, cell, true);
        }
      }
    }
    return activity;
  }

  std::vector<size_t> members(size_t assembly) const {
    std::vector<size_t> found(8);
    for (size_t i = 0; i < found.size(); ++i) found[i] = assembly * spacing + i;
    return found;
  }

  /// A row for each assembly, with equal weights on its members.
  Matrix<double> weights() const {
    Matrix<double> found(assemblies, cells);
    for (size_t k = 0; k < assemblies; ++k) {
      for (const size_t cell : members(k)) found(k, cell) = std::sqrt(1 / 8.0);
    }
    return found;
  }
};

}  // namespace abstrata
