#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/bit_matrix.h"
#include "core/matrix.h"

namespace abstrata {

/// What is known about a matrix of samples without holding it. Rows are samples.
struct SampleFacts {
  size_t rows = 0;
  size_t columns = 0;
  bool binary = true;
  bool recording = false;  ///< Rows follow each other in time, so they are not independent.
  size_t image_width = 0;  ///< Pixels in a line where each row is an image, else 0.
  std::vector<std::string> column_names;  ///< Empty where the source has none.
  std::string why_not_binary;  ///< For refusals: where a value is not a bit, and the remedy.
};

using Samples = std::variant<BitMatrix, Matrix<float>, Matrix<double>>;

}  // namespace abstrata
