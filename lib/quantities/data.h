#pragma once

#include "quantities/quantity.h"

namespace abstrata::data {

inline const Kind kind{"data"};

inline const auto rows = kind.scalar("rows", "rows", Unit::count);
inline const auto image_width =
    kind.scalar("image_width", "pixels in a line of an image", Unit::count);

inline const auto states = kind.array<uint8_t>("states");
inline const auto labels = kind.array<int64_t>("labels");
inline const auto column_names = kind.array<std::string>("column_names");

}  // namespace abstrata::data
