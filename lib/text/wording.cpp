#include "text/wording.h"

#include <fmt/format.h>
#include <algorithm>
#include <vector>

#include "core/text.h"

namespace abstrata {
namespace {

/// "1-3, 7".
std::string format_ranges(const std::set<int64_t>& numbers) {
  std::vector<std::string> ranges;
  for (auto first = numbers.begin(); first != numbers.end();) {
    const int64_t low = *first;
    int64_t high = low;
    while (++first != numbers.end() && *first == high + 1) ++high;
    ranges.push_back(low == high ? std::to_string(low) : fmt::format("{}-{}", low, high));
  }
  return join(ranges);
}

int magnitude(double value) { return static_cast<int>(std::floor(std::log10(value))); }

}  // namespace

std::string format_estimate(const Estimate& estimate, int digits) {
  const double mean = estimate.value;
  const double error = estimate.error;
  if (std::isnan(mean)) return "-";
  const bool is_count = mean == std::round(mean) && std::abs(mean) < 1e12;
  const auto mean_to = [&](int significant) {
    return is_count ? fmt::format("{:.0f}", mean + 0.) : fmt::format("{:.{}g}", mean, significant);
  };
  // Values that agree but for rounding have no error to show.
  if (std::isnan(error) || error <= 1e-14 * std::abs(mean)) return mean_to(digits);
  const double size = std::max(std::abs(mean), error);
  if (!std::isfinite(size)) return fmt::format("{}±{:.2g}", mean_to(digits), error);
  const int significant = std::min(digits, 2 + magnitude(size) - magnitude(error));
  const int wanted = significant - 1 - magnitude(size);
  // Two more places are worth it where they keep the error from rounding to 0.
  const int places = std::max({0, wanted, -magnitude(error)});
  if (size < 1e-4 || size >= 1e7 || places > std::max(0, wanted + 2)) {
    return fmt::format("{}±{:.2g}", mean_to(significant), error);
  }
  return fmt::format("{:.{}f}±{:.{}f}", mean, places, error, places);
}

std::string format_briefly(const Estimate& estimate, int most_places) {
  const double value = estimate.value;
  const double error = std::isfinite(estimate.error) ? estimate.error : 0;
  const double size = std::max(std::abs(value), error);
  const bool is_count = error == 0 && value == std::round(value);
  if (!std::isfinite(value) || is_count || size >= 1e7) return format_estimate(estimate, 3);
  int places = 2 - magnitude(size);
  // An error from a few seeds has one digit, unless that is a 1.
  if (error > 0) places = std::min(places, -magnitude(error / 1.95));
  if (places > 5 && most_places > 5) return format_estimate(estimate, 3);
  places = std::clamp(places, 0, most_places);
  const double scale = std::pow(10, places);
  std::string text = fmt::format("{:.{}f}", std::round(value * scale) / scale + 0., places);
  const double last_digits = std::round(error * scale);
  if (last_digits == 0) return text;
  // Where the error spans the decimal point, it keeps its own.
  return error >= 1 ? fmt::format("{}({:.{}f})", text, error, places)
                    : fmt::format("{}({})", text, last_digits);
}

std::string counted(size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string numbered(const std::string& noun, const std::set<int64_t>& numbers) {
  return fmt::format("{}{} {}", noun, numbers.size() == 1 ? "" : "s", format_ranges(numbers));
}

}  // namespace abstrata
