#pragma once

#include <span>

#include "core/bit_matrix.h"
#include "core/checkpoint.h"
#include "core/random.h"
#include "statistics/estimate.h"

namespace abstrata {

constexpr size_t least_labelled_rows = 25;
constexpr size_t most_labels = 1000;

/// What a layer knows of the rows' labels, on held-out rows.
struct LabelKnowledge {
  Estimate accuracy;  ///< Of a linear probe.
  Estimate chance;    ///< The accuracy of always giving the commonest label.
  Estimate entropy;   ///< Of the labels, in bits.
  Estimate
      information;  ///< A lower bound, in bits; tight where states recur or the probe is right.
};

LabelKnowledge measure_labels(const BitMatrix& states, std::span<const int64_t> labels,
                              bool recording, RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata
