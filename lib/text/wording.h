#pragma once

#include <set>
#include <string>

#include "statistics/estimate.h"

namespace abstrata {

/// "0.952±0.013": the error to two digits, and the mean to as many places, or to about `digits`.
std::string format_estimate(const Estimate& estimate, int digits);

/// "0.952(13)": to three digits at most, with the error in the last of them unless it is smaller.
std::string format_briefly(const Estimate& estimate, int most_places = 6);

/// "1 seed", "3 seeds".
std::string counted(size_t count, const std::string& noun);

/// "layer 3", "layers 1-3, 7".
std::string numbered(const std::string& noun, const std::set<int64_t>& numbers);

}  // namespace abstrata
