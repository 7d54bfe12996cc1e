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
  double error = 0;      ///< The standard error of `entropy`, for independent rows.
  /// How far `entropy` falls short of its source's, in bits, by Chao, Wang and Jost's estimator. It
  /// is too small itself where many rows are seen once.
  double bias = 0;

  /// Whether counting states biases a number by more than its standard error, in bits. The number
  /// is the entropy, or anything that it is added to or taken from.
  bool biased_beyond(double standard_error) const;
};

Information measure_information(const BitMatrix& states);

/// The same from how often each distinct state occurs.
Information measure_information(std::span<const size_t> counts);

/// The standard error, for independent rows, of the KL divergence of the frequencies from a model
/// under which each distinct state has -log2 of its probability in `costs`.
double counted_kl_error(std::span<const size_t> counts, std::span<const double> costs);

}  // namespace abstrata
