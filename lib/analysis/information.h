#pragma once

#include <span>
#include <vector>

#include "core/bit_matrix.h"

namespace abstrata {

/// The different rows of a matrix: where each is first found, and how often.
struct DistinctRows {
  std::vector<size_t> first_rows;
  std::vector<size_t> counts;
};

DistinctRows distinct_rows(const BitMatrix& states);

/// What the frequencies of whole states say, with no model.
struct Information {
  double entropy = 0;    ///< H[s], the resolution, in bits.
  double relevance = 0;  ///< The entropy of how often a row's state occurs, in bits.
  double unseen = 0;     ///< The share of rows seen once: Good and Turing's missing mass.

  /// Whether a KL divergence from these frequencies is mostly lack of samples.
  bool undersampled() const { return unseen > 0.25; }
};

Information measure_information(const BitMatrix& states);

/// The same from how often each distinct state occurs.
Information measure_information(std::span<const size_t> counts);

}  // namespace abstrata
