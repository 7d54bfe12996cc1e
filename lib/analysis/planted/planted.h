#pragma once

#include <span>
#include <vector>

#include "core/checkpoint.h"
#include "core/matrix.h"
#include "core/random.h"

namespace abstrata {

/// V(x) = a x + b x^2 + c |x|. Along one direction, samples have the density of a standard normal
/// times exp(-V), so b > -1/2.
struct Potential {
  double a = 0;
  double b = 0;
  double c = 0;
};

/// The potential of the covariance 1 + s e e^T.
inline Potential spike_potential(double s) { return {.b = -s / (2 * (1 + s))}; }

/// The variance along the direction, less 1: the s that PCA sees.
double spike_strength_of(Potential potential);

enum class PlantedKind {
  dense,          ///< Uniform on the sphere.
  non_negative,   ///< `entries` equal, positive entries.
  sparse,         ///< The same with random signs.
  large_entries,  ///< The same with three quarters of the squared length, and the rest dense.
};

/// A unit vector. Its special entries are at random positions.
std::vector<double> planted_vector(PlantedKind kind, size_t columns, size_t entries,
                                   Random& random);

/// Standard normal rows, but for `potential` along the unit vector `direction`.
Matrix<double> planted_samples(std::span<const double> direction, Potential potential, size_t rows,
                               RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata
