#include "analysis/plasticity/change.h"

#include <cmath>

namespace abstrata {

WeightChange weight_change(std::span<const float> before, std::span<const float> after) {
  double before_squares = 0;
  double after_squares = 0;
  double change_squares = 0;
  double products = 0;
  for (size_t i = 0; i < before.size(); ++i) {
    const double first = before[i];
    const double second = after[i];
    before_squares += first * first;
    after_squares += second * second;
    change_squares += (second - first) * (second - first);
    products += first * second;
  }
  return {std::sqrt(change_squares / before.size()), std::sqrt(change_squares / before_squares),
          products / std::sqrt(before_squares * after_squares)};
}

}  // namespace abstrata
