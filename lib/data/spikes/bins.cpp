#include "data/spikes/bins.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/error.h"
#include "data/reader.h"
#include "data/text/cells.h"
#include "system/memory.h"

namespace abstrata {
namespace {

std::optional<double> seconds_in_unit(std::string_view unit) {
  if (unit == "s") return 1;
  if (unit == "ms") return 1e-3;
  if (unit == "us") return 1e-6;
  return {};
}

/// Takes a positive number, and the spaces after it, off the front of `text`.
std::optional<double> take_positive_number(std::string_view& text) {
  double number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  while (text.starts_with(' ')) text.remove_prefix(1);
  return number > 1e-100 && number < 1e100 ? std::optional(number) : std::nullopt;
}

/// How far apart two times may be and still be the same: 0.3 is three bins of 0.1, although the
/// nearest doubles fall short of that.
double time_rounding(double first, double second) {
  return 4 * std::numeric_limits<double>::epsilon() * std::max(std::abs(first), std::abs(second));
}

double whole_bins(double start, double time, double width) {
  return std::floor((time - start + time_rounding(start, time)) / width);
}

/// The number of bins before each interval, and last the number of all.
std::vector<size_t> bins_before_intervals(std::span<const Interval> intervals, double width,
                                          double bytes_a_bin) {
  std::vector<size_t> before{0};
  for (const auto [start, end] : intervals) {
    const double bins = static_cast<double>(before.back()) + whole_bins(start, end, width);
    if (!(bins <= most_rows)) {
      refuse("the intervals hold over {} bins. Check the time unit, or use wider bins.", most_rows);
    }
    before.push_back(static_cast<size_t>(bins));
  }
  require_memory(static_cast<double>(before.back()) * bytes_a_bin,
                 fmt::format("binning the spikes into {} bins", before.back()),
                 "Check the time unit, or use wider bins.");
  return before;
}

}  // namespace

std::optional<double> parse_time_unit(std::string_view text) {
  if (const auto seconds = seconds_in_unit(text)) return seconds;
  if (const auto seconds = parse_duration(text)) return seconds;
  const std::optional<double> rate = take_positive_number(text);
  if (rate && spells(text, "hz")) return 1 / *rate;
  if (rate && spells(text, "khz")) return 1 / (1000 * *rate);
  return {};
}

std::optional<double> parse_duration(std::string_view text) {
  const std::optional<double> number = take_positive_number(text);
  const std::optional<double> unit = seconds_in_unit(text);
  return number && unit ? std::optional(*number * *unit) : std::nullopt;
}

BinnedSpikes bin_spikes(const Spikes& spikes, std::span<const Interval> intervals, double width,
                        bool counts) {
  const size_t cells = spikes.known_cells.size();
  const std::vector<size_t> before =
      bins_before_intervals(intervals, width, 8.0 + (counts ? 4 * cells : 8 * words_for(cells)));
  BinnedSpikes binned;
  for (size_t i = 0; i < intervals.size(); ++i) {
    for (size_t bin = 0; bin < before[i + 1] - before[i]; ++bin) {
      binned.starts.push_back(intervals[i].start + static_cast<double>(bin) * width);
    }
  }
  BitMatrix fired(counts ? 0 : before.back(), cells);
  Matrix<float> numbers(counts ? before.back() : 0, cells);
  for (size_t spike = 0; spike < spikes.times.size(); ++spike) {
    const double time = spikes.times[spike];
    const size_t next =
        std::ranges::upper_bound(intervals, time + time_rounding(time, 0), {}, &Interval::start) -
        intervals.begin();
    if (next == 0) continue;
    const double bin = static_cast<double>(before[next - 1]) +
                       std::max(0.0, whole_bins(intervals[next - 1].start, time, width));
    if (bin >= static_cast<double>(before[next])) continue;
    ++binned.spikes;
    if (counts) {
      ++numbers(static_cast<size_t>(bin), spikes.cells[spike]);
    } else {
      fired.set(static_cast<size_t>(bin), spikes.cells[spike], true);
    }
  }
  binned.activity = counts ? Samples(std::move(numbers)) : Samples(std::move(fired));
  return binned;
}

}  // namespace abstrata
