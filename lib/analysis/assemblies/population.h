#pragma once

#include <span>
#include <vector>

#include "analysis/scores/scaling.h"
#include "core/checkpoint.h"

namespace abstrata {

/// What most cells share in an epoch, such as up and down states or a drifting gain: a factor to
/// which each cell has a coupling of its own, and a second by which busy cells, which saturate,
/// follow it otherwise than quiet ones. A cell's own activity is its score less the part that the
/// best estimates of those factors explain. Without them it is the score itself.
struct PopulationMode {
  /// The share of the cells' variance that the first factor explains.
  double share = 0;

  // These have a row for each factor, and an entry for each cell that is 0 for a constant one.
  Matrix<double> filters;  ///< Estimate the factors from the scores.
  Matrix<double> loadings;
  /// Cells that share nothing else have own activities of the covariance 1 - `lack`^T `lack`.
  Matrix<double> lack;
  std::vector<double> scale;

  /// Turns the scores of one bin into own activities.
  void remove_from(std::span<double> scores) const;

  void serialise(auto& archive) { archive(share, filters, loadings, lack, scale); }
};

/// The couplings come from each cell's median correlation with the others, so an assembly of fewer
/// than half the cells is not mistaken for a factor. In sparse cells it would still sway them, so
/// what the members of known `assemblies` (a row of weights each) share is left out.
PopulationMode find_population_mode(const Samples& activity, const Scaling& scaling,
                                    const Matrix<double>& assemblies, Checkpoint& checkpoint);

}  // namespace abstrata
