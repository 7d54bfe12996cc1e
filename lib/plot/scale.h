#pragma once

#include <string>
#include <utility>
#include <vector>

#include "plot/figure.h"

namespace abstrata {

/// The range of an axis, and its ticks with their labels.
struct AxisScale {
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  bool named = false;  ///< Whether the labels are names rather than numbers.
  std::vector<std::pair<double, std::string>> ticks;
};

/// Round numbers from `low` to `high`, at most `intervals` steps apart, or the axis's names if they
/// are few enough to read.
AxisScale scale_between(const Axis& axis, double low, double high, double intervals);

/// The same, with room for all of `values`.
AxisScale scale_around(const Axis& axis, std::vector<double> values, double intervals);

/// From 0 to 1, or else centred on 0.
AxisScale colour_scale(const Picture& picture);

/// What the x and y axes must hold. Heights include error bars, and are of points from `from_x` on.
std::vector<double> positions_in(const Panel& panel);
std::vector<double> heights_in(const Panel& panel, double from_x = -HUGE_VAL);

}  // namespace abstrata
