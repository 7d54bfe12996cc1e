#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/prepare/encode.h"
#include "data/prepare/images.h"
#include "data/sets/source.h"

namespace abstrata {

/// The positions of the rows that have one of the `wanted` labels; all of them if none is wanted.
std::vector<size_t> rows_with_labels(const LabelledRows& rows, std::span<const int64_t> wanted);

/// `count` of `rows`: each as many times as all can have, then a random subset, in order.
std::vector<size_t> draw_rows(std::span<const size_t> rows, size_t count, RandomKey key);

/// The chosen rows as samples. With `augmentation`, each image is moved at random before coding.
Samples encode_rows(const LabelledRows& rows, std::span<const size_t> chosen, const Coding& coding,
                    const std::optional<Augmentation>& augmentation);

/// Parts of nearly equal size that share no row: stretches of a recording, else a random split.
std::vector<std::vector<size_t>> disjoint_blocks(size_t rows, size_t blocks, bool recording);

}  // namespace abstrata
