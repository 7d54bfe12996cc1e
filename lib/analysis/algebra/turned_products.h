#pragma once

#include <span>

#include "analysis/algebra/outer_products.h"

namespace abstrata {

/// The summed outer products of `vectors` vectors over their `size`, kept apart for `groups` runs
/// of them. Each run has a row, in which entry ((i + d) mod size, i) is at d size + i, for d up to
/// size / 2.
Matrix<float> products_by_group(size_t size, size_t vectors, size_t groups,
                                const FillBlock<float>& fill, Checkpoint& checkpoint);

/// The lower triangle of their sum after the vectors of group g are rotated by `turns[g]` towards
/// their start. It costs next to nothing beside the products.
Matrix<double> products_under_turns(const Matrix<float>& terms, size_t size,
                                    std::span<const size_t> turns);

}  // namespace abstrata
