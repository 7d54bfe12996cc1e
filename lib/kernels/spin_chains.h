#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/bit_slices.h"
#include "core/matrix.h"
#include "kernels/random_lanes.h"

namespace abstrata {

/// The distributions p(s) ~ exp(base . s + beta U(s)) over bits, where base . s + U(s) is the sum
/// of terms(i, j) s_i s_j over i <= j. At beta = 0 the bits are independent, with given means.
///
/// A byte shuffle looks up what three bits add to a field in many chains at once, so the terms are
/// kept as tables of 16-bit sums. Each unit's step is as fine as its widest field allows.
struct SpinTables {
  static constexpr size_t group_size = 3;

  /// What the 8 states of one group of units add to the fields of another group.
  struct alignas(16) Table {
    std::array<std::array<uint16_t, 8>, group_size> sums{};
  };

  /// A unit's field in U is `offset` + `step` (`start` + the sum of its table entries).
  struct Unit {
    double base = 0;
    double own_term = 0;  ///< Its field in U while all others are 0.
    double offset = 0;
    double step = 1;
    uint16_t start = 0;
  };

  /// `terms` is symmetric, and `means` lie strictly between 0 and 1.
  SpinTables(const Matrix<double>& terms, std::span<const double> means);

  std::vector<Unit> units;
  Matrix<Table> tables;  ///< Receiving groups x sending groups.
};

/// Markov chains in blocks of 64, each block with its own random numbers.
struct SpinChains {
  SpinChains() = default;
  /// All bits start at 0.
  SpinChains(size_t blocks, size_t units, RandomKey key);

  size_t count() const { return 64 * states.rows; }
  void serialise(auto& archive) { archive(states, streams); }

  BitSlices states;
  std::vector<RandomLanes> streams;
};

/// Draws each unit in turn given the others (Gibbs sampling), `sweeps` times over, in one block.
void sweep_block(const SpinTables& tables, double beta, size_t sweeps, SpinChains& chains,
                 size_t block);

/// U(s) of each row in one block of `states`.
std::array<double, 64> block_energies(const SpinTables& tables, const BitSlices& states,
                                      size_t block);

}  // namespace abstrata
