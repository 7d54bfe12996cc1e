#pragma once

#include <filesystem>

#include "report/pool.h"

namespace abstrata {

/// Writes the finished weights, biases, states and Ising parameters as .npy files, and each RBM
/// for the `rbms` package, in folders named like their groups. Returns the number of files.
size_t export_arrays(const Pool& pool, const std::filesystem::path& folder);

}  // namespace abstrata
