#pragma once

#include "network/learning/whitening.h"
#include "network/sampling/population.h"

namespace abstrata {

/// An RBM with its ln Z.
struct NormalisedRbm {
  PanelledRbm rbm;
  double log_z = 0;
};

/// The population's RBM, with its visible biases fitted along the directions of `visible`, so that
/// it has the means `data_means` there. Averaging parameters keeps each cluster's shape, but not
/// its weight, and this restores it.
NormalisedRbm balanced(const Population& population, const Whitening& visible,
                       const std::vector<float>& data_means);

}  // namespace abstrata
