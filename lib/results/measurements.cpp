#include "results/measurements.h"

#include <algorithm>

namespace abstrata {

const Scalar* find_scalar(const std::vector<Scalar>& scalars, const Quantity& quantity) {
  const auto found = std::ranges::find(scalars, quantity.name, &Scalar::quantity);
  return found == scalars.end() ? nullptr : &*found;
}

std::string series_name(const std::string& data, const std::string& variant) {
  return variant == Place{}.variant ? data : data + " (" + variant + ")";
}

}  // namespace abstrata
