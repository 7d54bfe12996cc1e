#include "plot/scale.h"

#include <fmt/format.h>

#include <algorithm>

namespace abstrata {
namespace {

std::vector<double> even_ticks(double low, double high, double intervals, double least_step) {
  const double wanted = std::max((high - low) / intervals, least_step);
  const double power = std::pow(10, std::floor(std::log10(wanted)));
  const double lead = wanted / power;
  const double step = power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
  std::vector<double> ticks;
  for (auto i = std::llround(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i)
    ticks.push_back(static_cast<double>(i) * step);
  return ticks;
}

std::vector<double> logarithmic_ticks(double low, double high, double intervals) {
  const double decades = std::log10(high / low);
  if (decades < 0.8) return even_ticks(low, high, intervals, 0);
  std::vector<double> ticks;
  for (const double power : even_ticks(std::log10(low) - 1, std::log10(high), intervals + 1, 1)) {
    for (const double lead : {1, 2, 5}) {
      const double tick = lead * std::pow(10, power);
      if (tick >= low && tick <= high && (lead == 1 || decades < 2)) ticks.push_back(tick);
    }
  }
  return ticks;
}

}  // namespace

AxisScale scale_between(const Axis& axis, double low, double high, double intervals) {
  constexpr size_t most_names = 64;
  AxisScale scale{low, high, axis.kind == Axis::Kind::logarithmic,
                  !axis.names.empty() && axis.names.size() <= most_names};
  if (scale.named) {
    for (const std::string& name : axis.names)
      scale.ticks.emplace_back(scale.ticks.size() + 1, name);
    return scale;
  }
  const bool whole = axis.kind == Axis::Kind::whole;
  // Numbers of one or two digits can stand closer.
  if (whole && high < 100) intervals *= 2;
  for (const double tick : scale.logarithmic ? logarithmic_ticks(low, high, intervals)
                                             : even_ticks(low, high, intervals, whole ? 1 : 0)) {
    const bool is_huge = std::max(-low, high) >= 1e7 && high - low > 1e-3 * std::abs(tick);
    scale.ticks.emplace_back(tick, fmt::format("{:.{}g}", tick, is_huge ? 5 : 10));
  }
  return scale;
}

AxisScale scale_around(const Axis& axis, std::vector<double> values, double intervals) {
  values.insert(values.end(), axis.includes.begin(), axis.includes.end());
  const bool logarithmic = axis.kind == Axis::Kind::logarithmic;
  if (logarithmic) std::ranges::transform(values, values.begin(), [](double x) { return log(x); });
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  const auto [low, high] = std::ranges::minmax(values);
  double margin = (high - low) / 20;
  if (margin <= 1e-10 * std::abs(high)) margin = logarithmic || high == 0 ? 1 : std::abs(high) / 10;
  if (axis.kind == Axis::Kind::whole) margin = std::max(margin, 0.5);
  if (!logarithmic) return scale_between(axis, low - margin, high + margin, intervals);
  return scale_between(axis, std::exp(low - margin), std::exp(high + margin), intervals);
}

AxisScale colour_scale(const Picture& picture) {
  if (!picture.is_signed) return scale_between({}, 0, 1, 5);
  double largest = 0;
  for (const float cell : picture.values.values) largest = std::fmax(largest, std::abs(cell));
  if (largest == 0) largest = 1;
  return scale_between({}, -largest, largest, 5);
}

std::vector<double> positions_in(const Panel& panel) {
  std::vector<double> positions;
  for (const Trace& trace : panel.traces) {
    if (trace.mark == Mark::level) continue;
    for (const PlotPoint& point : trace.points) positions.push_back(point.x);
  }
  return positions;
}

std::vector<double> heights_in(const Panel& panel, double from_x) {
  std::vector<double> heights;
  for (const Trace& trace : panel.traces) {
    if (trace.mark == Mark::upright) continue;
    if (trace.mark == Mark::bars || trace.mark == Mark::spikes) heights.push_back(0);
    for (const PlotPoint& point : trace.points) {
      if (point.x < from_x) continue;
      const double error = std::isfinite(point.error) ? point.error : 0;
      heights.insert(heights.end(), {point.y - error, point.y, point.y + error});
      if (trace.mark == Mark::band) heights.push_back(point.upper);
    }
  }
  return heights;
}

}  // namespace abstrata
