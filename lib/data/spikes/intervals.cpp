#include "data/spikes/intervals.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "data/reader.h"
#include "data/spikes/formats.h"
#include "data/text/cells.h"

namespace abstrata {
namespace {

IntervalRows read_interval_rows(InputFile& input) {
  if (input.kind() == InputFile::Kind::text) return read_interval_table(input);
  if (input.kind() == InputFile::Kind::hdf5) {
    if (std::optional<IntervalRows> rows = read_nwb_intervals(input)) return std::move(*rows);
  }
  const RawArray array = read_stored_array(input);
  const std::vector<double> times = times_in(array);
  if (array.columns() != 2 && times.size() != 2) {
    refuse("{} has the width {}. Give two columns: start and end.", array.origin, array.columns());
  }
  IntervalRows intervals;
  for (size_t i = 0; i < times.size(); i += 2) {
    intervals.rows.push_back({{times[i], times[i + 1]}, array.place(i / 2, 0)});
  }
  return intervals;
}

void keep_wanted_label(IntervalRows& intervals, const std::string& file) {
  std::set<std::string> found;
  for (const auto& row : intervals.rows) found.insert(row.labels.begin(), row.labels.end());
  constexpr size_t most_listed = 12;
  std::vector labels(found.begin(), found.end());
  if (labels.size() > most_listed) {
    labels.resize(most_listed + 1);
    labels.back() = "...";
  }
  const std::string wanted = lower_case(intervals.wanted_label);
  if (wanted.empty()) {
    if (found.size() < 2) return;
    intervals.remarks.push_back(
        fmt::format("all labels taken together ({}): to pick one, add {}/LABEL to the name",
                    join(labels), intervals.time_unit ? "" : ":"));
    return;
  }
  const size_t all = intervals.rows.size();
  std::erase_if(intervals.rows, [&](const auto& row) {
    return std::ranges::count(row.labels, wanted, lower_case) == 0;
  });
  if (intervals.rows.empty()) {
    refuse("no interval of {} has the label '{}'. {}", file, intervals.wanted_label,
           labels.empty() ? "It has no labels." : "Choose from: " + join(labels) + ".");
  }
  intervals.remarks.push_back(fmt::format("{} of {} intervals have the label '{}', among: {}",
                                          intervals.rows.size(), all, intervals.wanted_label,
                                          join(labels)));
}

}  // namespace

IntervalFile read_intervals(const std::filesystem::path& source) {
  InputFile input(source);
  IntervalRows found = read_interval_rows(input);
  keep_wanted_label(found, input.name());
  std::ranges::stable_sort(found.rows, {}, [](const auto& row) { return row.interval.start; });
  std::vector<Interval> intervals;
  for (const auto& [interval, place, labels] : found.rows) {
    if (interval.end < interval.start) {
      refuse(
          "{}: the interval ends at {}, before its start at {}. Give the start and the end, or "
          "name "
          "the columns 'start' and 'duration' in a header. If the file holds an epoch's spikes, "
          "set `epoch_spikes` (--epoch-spikes).",
          place, interval.end, interval.start);
    }
    if (!intervals.empty() && interval.start < intervals.back().end) {
      refuse("{}: the interval from {} overlaps the one that ends at {}. Join them into one{}.",
             place, interval.start, intervals.back().end,
             labels.empty() ? "" : ", or pick the rows with one label");
    }
    intervals.push_back(interval);
  }
  return {std::move(intervals), found.time_unit, std::move(found.remarks)};
}

std::vector<Interval> common_intervals(std::span<const Interval> first,
                                       std::span<const Interval> second) {
  std::vector<Interval> common;
  while (!first.empty() && !second.empty()) {
    const Interval both{std::max(first[0].start, second[0].start),
                        std::min(first[0].end, second[0].end)};
    if (both.start < both.end) common.push_back(both);
    std::span<const Interval>& earlier = first[0].end < second[0].end ? first : second;
    earlier = earlier.subspan(1);
  }
  return common;
}

}  // namespace abstrata
