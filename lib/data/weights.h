#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "data/array/raw_array.h"

namespace abstrata {

/// What the rows of a matrix of weights stand for.
enum class WeightRows { inputs, units };

/// An RBM's parameters, as another program has saved them.
struct SavedWeights {
  RawArray weights;
  RawArray visible_bias;
  RawArray hidden_bias;
  std::optional<WeightRows> rows;  ///< Where the layout of the file says so.
};

/// Reads three arrays in that order, or finds them by their names in one folder of .npy files, .npz
/// or HDF5 file, or FILE:/group. An rbms file gives its last update.
SavedWeights read_weights(std::span<const std::filesystem::path> sources);

}  // namespace abstrata
