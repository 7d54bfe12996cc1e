#pragma once

#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/array.h"

namespace abstrata {

/// Why a value should not be taken at face value.
enum class Flag { none, undersampled, unconverged, unidentified };

/// "" for `none`.
std::string_view flag_name(Flag flag);

struct Scalar {
  static constexpr size_t quantity_bytes = 96;
  static constexpr size_t item_bytes = 128;

  std::string quantity;  ///< Such as "hfm.kl".
  double value = NAN;
  double error = NAN;  ///< The value's own Monte Carlo error, where it has one.
  Flag flag = Flag::none;
  std::string item;  ///< A component or a sweep point, where the quantity has several.
};

/// What a task produces.
struct Outputs {
  std::vector<Scalar> scalars;
  std::map<std::string, Array> arrays;
};

/// The most that a task can produce: the file is laid out before any task runs. An array may come
/// out shorter along its first axis, and text narrower; one that is left out has no rows.
struct Capacity {
  size_t scalars = 0;
  std::map<std::string, ArrayShape> arrays;
};

}  // namespace abstrata
