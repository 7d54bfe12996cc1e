#pragma once

#include <cstdint>
#include <span>
#include <variant>

// Passes over many numbers, in the type that they were saved in.

namespace abstrata {

template <template <class> class Holder>
using OfAnyNumber = std::variant<Holder<uint8_t>, Holder<int8_t>, Holder<uint16_t>, Holder<int16_t>,
                                 Holder<uint32_t>, Holder<int32_t>, Holder<uint64_t>,
                                 Holder<int64_t>, Holder<float>, Holder<double>>;

template <class T>
using NumberSpan = std::span<const T>;

struct ValueSurvey {
  double least = 0;
  double most = 0;
  bool finite = true;  ///< If not, the other fields mean nothing.
  bool whole = true;
  bool has_zero = false;
};

/// There must be at least one value.
ValueSurvey survey_values(const OfAnyNumber<NumberSpan>& values);

/// A row-major matrix, and a threshold for each of its columns.
template <class T>
struct MatrixToCut {
  std::span<const T> values;
  std::span<const T> thresholds;
};

/// Stores these `rows` one after another, as in a `BitMatrix`: 1 where above the threshold.
void cut_rows(const OfAnyNumber<MatrixToCut>& matrix, std::span<const size_t> rows,
              uint64_t* words);

}  // namespace abstrata
