#pragma once

#include <vector>

#include "core/checkpoint.h"
#include "network/rounded_rbm.h"

namespace abstrata {

/// What a layer makes of some rows.
struct LayerResponse {
  bool operator==(const LayerResponse&) const = default;

  BitMatrix states;              ///< One draw of the hidden units for each row.
  std::vector<double> activity;  ///< Each unit's mean probability of being on.
  double noise = 0;              ///< The entropy of the layer given a row, in bits; their mean.
};

LayerResponse pass_up(const RoundedRbm& model, const BitMatrix& rows, RandomKey key,
                      Checkpoint& checkpoint);

/// Rows x units: each unit's probability of being on.
Matrix<float> unit_probabilities(const RoundedRbm& model, const BitMatrix& rows);

}  // namespace abstrata
