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

/// The sum of left(i, j) right(i, j) over i <= j.
double triangle_dot(const Matrix<double>& left, const Matrix<double>& right);

/// sum += factor x addend.
void add_scaled(Matrix<double>& sum, double factor, const Matrix<double>& addend);

/// p(s) = exp(sum over i <= j of terms(i, j) s_i s_j) / Z, for bits s_i of 0 or 1. `terms` is
/// symmetric, with the fields on its diagonal.
struct IsingModel {
  Matrix<double> terms;

  size_t units() const { return terms.rows; }
  bool operator==(const IsingModel&) const = default;
  void serialise(auto& archive) { archive(terms); }
};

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
