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
/// of terms(i, j) s_i s_j over i <= j, and perhaps a term for the count of units that are on. At
/// beta = 0 the bits are independent, each with the mean `base_mean`.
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
    bool counted = false;
  };

  /// `terms` is symmetric, and the model's rough `means` lie strictly between 0 and 1.
  /// `count_terms` is empty, or has one for each count, from 0, of the units other than
  /// `uncounted`.
  SpinTables(const Matrix<double>& terms, std::span<const double> means,
             std::span<const double> count_terms = {}, std::span<const size_t> uncounted = {});

  /// The average of the means. From each unit's own, annealing would all but never find a mode that
  /// is made of several rare units.
  double base_mean;
  size_t width;
  std::vector<Unit> units;  ///< Padded to whole groups.
  Matrix<Table> tables;     ///< Receiving groups x sending groups.
  std::vector<double> by_count;
};

/// Markov chains in blocks of 64, each block with its own random numbers.
struct SpinChains {
  SpinChains() = default;
  /// The bits start independent, with the mean `mean`.
  SpinChains(size_t blocks, size_t units, double mean, RandomKey key);

  size_t count() const { return 64 * states.rows; }
  void serialise(auto& archive) { archive(states, streams); }

  BitSlices states;
  std::vector<RandomLanes> streams;
};

/// 64 chains, unpacked for a run of sweeps.
class SpinBlock {
 public:
  static constexpr float even_flips = 0.75F;

  /// A number for each chain.
  struct alignas(64) Lanes {
    std::array<int16_t, 64> values;
  };

  /// Each field is summed in two parts: from the groups before the unit's own, and from the rest. A
  /// sweep leaves the first part right for the energies, and they leave the second for a sweep.
  enum class Part { neither, earlier, later };

  struct State {
    /// By group, its state k as the bytes 2k and 2k + 1 that index a table. One more pads the end.
    std::vector<Lanes> codes;
    std::vector<Lanes> parts;  ///< By unit.
    Part kept = Part::neither;
    Lanes counts{};  ///< Kept only if they have terms.
  };

  /// What depends on beta. Log-odds are to base 2.
  struct Odds {
    std::vector<std::array<float, 2>> lines;  ///< From log-odds to each unit's steps.
    std::vector<float> gains;                 ///< The log-odds of raising each count by one.
  };

  /// `tables` must outlive this.
  explicit SpinBlock(const SpinTables& tables);

  /// `bits` has a word for each unit.
  void load(std::span<const uint64_t> bits);
  void store(std::span<uint64_t> bits) const;

  /// Offers each unit in turn a flip, `sweeps` times over. At odds of r in its favour, it is made
  /// with the chance min(1, r, `even_flips` sqrt r). That is Metropolis's rule, which moves chains
  /// twice as fast as Gibbs's, but capped so that no unit merely alternates.
  void sweep(double beta, size_t sweeps, RandomLanes& stream);

  /// U(s) of each chain.
  std::array<double, 64> energies();

 private:
  const SpinTables& tables_;
  State state_;
  double beta_ = -1;
  Odds odds_;  // At `beta_`.
};

}  // namespace abstrata
