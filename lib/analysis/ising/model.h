#pragma once

#include <cmath>
#include <vector>

#include "core/bit_slices.h"
#include "core/matrix.h"
#include "statistics/estimate.h"

namespace abstrata {

/// The mean of s_i s_j over rows of bits: symmetric, with the units' means on the diagonal.
using Moments = Matrix<double>;

/// The moments of the `rows` rows of `slices`.
Moments moments_of(const BitSlices& slices, size_t rows);
Moments moments_of(const BitMatrix& states);

/// The statistics whose means a maximum-entropy model shares with the data.
enum class IsingFeatures {
  pairs,            ///< Each s_i and s_i s_j.
  pairs_and_count,  ///< Also how often each number of units is on: the K-pairwise model.
};

/// A number for each feature: its mean, its term in a model, or a change of those.
struct ByFeature {
  Matrix<double> pairs;        ///< Symmetric, with the single units on the diagonal.
  std::vector<double> counts;  ///< For 0, 1, ... units on. Empty if they are not features.

  bool operator==(const ByFeature&) const = default;
  void serialise(auto& archive) { archive(pairs, counts); }
};

ByFeature zeros_like(const ByFeature& values);

/// The sum of the products, with each pair taken once.
double dot(const ByFeature& left, const ByFeature& right);

/// sum += factor x addend.
void add_scaled(ByFeature& sum, double factor, const ByFeature& addend);

/// The share of rows with 0 to n units on.
std::vector<double> count_shares(const BitMatrix& states);

/// ln p(s) + ln Z is the sum of terms.pairs(i, j) s_i s_j over i <= j, for bits s_i of 0 or 1, plus
/// terms.counts[K], where K is the number of units that are on.
struct IsingModel {
  ByFeature terms;
  std::vector<size_t> uncounted;  ///< Units that K leaves out: those constant in the data.

  size_t units() const { return terms.pairs.rows; }
  bool operator==(const IsingModel&) const = default;
  void serialise(auto& archive) { archive(terms, uncounted); }
};

/// ln p + ln Z of each row.
std::vector<double> exponents_of(const IsingModel& model, const BitMatrix& rows);

/// Its mean, which is far quicker.
double mean_exponent(const IsingModel& model, const BitMatrix& rows);

IsingModel independent_model(std::span<const double> means);

/// h and J of p(s) ~ exp(sum h_i s_i + sum over i < j of J_ij s_i s_j).
struct IsingParameters {
  std::vector<double> fields;
  Matrix<double> couplings;  ///< Symmetric, with a diagonal of 0.
};

/// For s_i of 0 or 1.
IsingParameters parameters_for_bits(const IsingModel& model);
/// For s_i of -1 or +1.
IsingParameters parameters_for_spins(const IsingModel& model);

}  // namespace abstrata
