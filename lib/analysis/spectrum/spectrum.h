#pragma once

#include <cmath>
#include <vector>

#include "analysis/algebra/eigenpairs.h"
#include "analysis/scores/scaling.h"
#include "analysis/spectrum/shuffles.h"

namespace abstrata {

struct SpectrumOptions {
  size_t components = 20;
  size_t shuffles = 99;  ///< 0 for no threshold, else at least `least_null_draws`.
  Rearrangement rearrangement = Rearrangement::shuffle;
};

/// The spectrum of the scores' products. Its eigenvalues have the mean 1: multiply them by the
/// square of `Scaling::unit` for those of a covariance.
struct Spectrum {
  size_t rows = 0;
  std::vector<double> eigenvalues;  ///< One for each column that varies, in falling order.
  Matrix<double> components;        ///< Unit rows, with 0 at the constant columns.
  std::vector<double> null_tops;    ///< The top eigenvalue of each shuffle.

  /// r, the columns that vary over the rows.
  double noise_level() const;
  /// How many eigenvalues exceed `level` by more than rounding.
  size_t count_above(double level) const;
  /// What noise exceeds in 5% of draws or, where there were no shuffles, the edge.
  double threshold() const;

  void serialise(auto& archive) { archive(rows, eigenvalues, components, null_tops); }
};

/// At least one column must vary. There are no components beyond the rank of wide samples.
Spectrum measure_spectrum(const Samples& samples, const Scaling& scaling,
                          const SpectrumOptions& options, RandomKey key, Checkpoint& checkpoint);

/// The first eigenvalue and component of that spectrum alone, which takes far less work.
Eigenpairs top_component(const Samples& samples, const Scaling& scaling, Checkpoint& checkpoint);

/// The spiked model, fitted to the eigenvalues above the threshold.
struct SpikedFit {
  double noise = NAN;  ///< The variance of the noise, from the other eigenvalues.
  /// Their Kolmogorov-Smirnov distance from Marchenko-Pastur, and whether it is small enough for
  /// the strengths and overlaps to mean what they say.
  double bulk_distance = NAN;
  bool bulk_fits = false;
  std::vector<double> strengths;  ///< s, in units of the noise. Empty where there is no noise.
  std::vector<double> overlaps;   ///< The squared overlap expected with the true direction.
};

SpikedFit fit_spiked_model(const Spectrum& spectrum);

/// The Gaussian precision matrix t of highest log-likelihood less `penalty` / 2 * sum t_ij^2, over
/// all columns, with 0 at the constant ones. `penalty` is positive.
Matrix<double> regularised_precision(const Samples& samples, const Scaling& scaling, double penalty,
                                     Checkpoint& checkpoint);

}  // namespace abstrata
