#pragma once

#include <string>
#include <vector>

#include "data/array/raw_array.h"

namespace abstrata {

/// How the user wants numbers turned into bits.
struct Threshold {
  enum class Kind {
    automatic,  ///< 0/1 and -1/+1 are bits, IDX pixels are 1 from 128 up, the rest stays real.
    none,       ///< The same, but IDX pixels stay real too.
    value,      ///< 1 where strictly greater than `value`.
    median,     ///< 1 where strictly greater than the column's median.
    random,     ///< 1 with the value as its probability, out of 255 for pixels.
  };
  Kind kind = Kind::automatic;
  double value = 0;
};

/// How the numbers of one file become samples.
struct Coding {
  enum class Kind { bits, above, random, real };
  Kind kind = Kind::real;
  std::vector<double> thresholds;  ///< For `bits` and `above`, one for each column.
  double least = 0;                ///< The smallest value in the file.
  double certain = 1;              ///< For `random`, the value that is always 1.
  bool fits_float = true;          ///< For `real`: float loses nothing.
  std::string description;         ///< "0/1", "1 where above 0.5", ...
  std::string why_not_binary;      ///< For `real`: the place, the value and the remedy.
};

/// Refuses NaN and infinity, and values that `threshold` cannot take.
Coding choose_coding(const RawArray& array, Threshold threshold);

/// The coding of further rows of the same data, such as test rows: medians stay those of `first`.
Coding continue_coding(const RawArray& array, const Coding& first);

}  // namespace abstrata
