#include "tasks/inputs/recording.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "tasks/inputs/data_set.h"

namespace abstrata {
namespace {

constexpr const char* time_unit_choices = "Give s, ms, us, or a sampling rate such as 30000Hz.";

double read_time_unit(const Settings& table, const std::string& key,
                      const std::optional<std::string>& text) {
  if (!text) {
    table.reject(
        key, fmt::format("the unit of the spike times is never guessed. {}", time_unit_choices));
  }
  const std::optional<double> seconds = parse_time_unit(*text);
  if (!seconds)
    table.reject(key, fmt::format("'{}' is not a unit of time. {}", *text, time_unit_choices));
  return *seconds;
}

double read_bin_width(const Settings& table, const NumberOrWord& bin) {
  const std::string text =
      std::visit([](const auto& held) { return fmt::format("{}", held); }, bin);
  const std::optional<double> seconds = parse_duration(text);
  if (!seconds) {
    table.reject(
        "bin",
        fmt::format(
            "'{}' is not a duration. Give a positive number and its unit, such as 100ms or 0.1s.",
            text));
  }
  return *seconds;
}

/// A unit that is wrong by a factor of 1000 gives results, but firing rates that no neuron has.
void check_firing_rate(const Settings& table, const Spikes& spikes, double seconds) {
  const double rate = static_cast<double>(spikes.times.size()) /
                      static_cast<double>(spikes.cell_names.size()) / seconds;
  constexpr double day = 86400;
  if ((rate < 0.02 && seconds > day) || (rate > 1000 && spikes.times.size() > 1000)) {
    table.reject(
        "time_unit",
        fmt::format("in this unit the recording lasts {}, and the average cell fires at {:.2g} Hz. "
                    "Give the unit that the times are written in.",
                    format_duration(seconds), rate));
  }
}

/// The [data.NAME] tables that have the key `spikes`.
struct SpikeDataKeys {
  static constexpr auto table = "data.NAME";
  void declare(Keys& keys) {
    recording.declare(keys);
    keys.add("intervals", intervals, "`start end` intervals to bin; by default all the time");
  }

  RecordingKeys recording;
  std::filesystem::path intervals;
};

void plan_spike_data(Study& study) {
  const Settings all = study.settings.table("data");
  for (const std::string& name : all.names()) {
    const Settings table = all.table(name);
    if (!table.has("spikes")) continue;
    const auto keys = read_keys<SpikeDataKeys>(table);
    const Recording recording(study, table, keys.recording);
    Recording::Epoch epoch = table.has("intervals")
                                 ? recording.bin_epoch(keys.intervals, table, "intervals")
                                 : recording.bin_all(table);
    add_data_set(study, {.name = name,
                         .samples = std::move(epoch.bins.activity),
                         .facts = {.recording = true,
                                   .column_names = recording.cell_names(),
                                   .why_not_binary = "They are spike counts: remove `counts`."},
                         .note = recording.description() + "; " + epoch.description});
  }
}

const Registered<Planner> spike_data_planner([] {
  return Planner{Stage::inputs, "spikes", plan_spike_data, {keys_of<SpikeDataKeys>()}};
});

}  // namespace

void RecordingKeys::declare(Keys& keys) {
  keys.add("spikes", spikes, "`time cell` text, or a sorter's output", {.required = true});
  keys.add("time_unit", time_unit, "of the times: s, ms, us, or a sampling rate such as 30000Hz",
           {.value_name = "UNIT"});
  keys.add("interval_unit", interval_unit, "of the intervals, if it is another",
           {.value_name = "UNIT"});
  keys.add("bin", bin, "the width of a bin", {.value_name = "DURATION"});
  keys.add("counts", counts, "count the spikes in a bin, and not only whether there is one");
  keys.add("clusters", clusters,
           "the cells of a spike_times.npy, if not spike_clusters.npy beside it");
}

Recording::Recording(Study& study, const Settings& table, const RecordingKeys& keys)
    : study_(study),
      time_unit_(read_time_unit(table, "time_unit", keys.time_unit)),
      interval_unit_(keys.interval_unit ? read_time_unit(table, "interval_unit", keys.interval_unit)
                                        : time_unit_),
      bin_(read_bin_width(table, keys.bin)),
      counts_(keys.counts),
      spikes_(read_spikes(keys.spikes, keys.clusters)) {
  study.inputs.insert(spikes_.checksums.begin(), spikes_.checksums.end());
  const auto [first, last] = std::ranges::minmax(spikes_.times);
  spanned_ = {first, last};
  check_firing_rate(table, spikes_, (last - first) * time_unit_);
  description_ = fmt::format("{} spikes of {} cells over {}, from {}{}", spikes_.times.size(),
                             cell_names().size(), format_duration((last - first) * time_unit_),
                             keys.spikes.string(),
                             spikes_.remarks.empty() ? "" : " (" + join(spikes_.remarks) + ")");
}

Recording::Epoch Recording::bin_epoch(const std::filesystem::path& file, const Settings& table,
                                      const std::string& key) const {
  std::vector<Interval> intervals = read_intervals(file);
  study_.inputs[file.string()] = Digest{}.with(std::as_bytes(std::span(intervals)));
  for (Interval& interval : intervals) {
    interval.start *= interval_unit_ / time_unit_;
    interval.end *= interval_unit_ / time_unit_;
  }
  return bin_intervals(intervals, table, key);
}

Recording::Epoch Recording::bin_all(const Settings& table) const {
  const double width = bin_ / time_unit_;
  // The margin puts a spike that lies on the grid into the later bin, whatever the rounding.
  const auto grid_before = [width](double time) { return std::floor(time / width + 1e-9) * width; };
  return bin_intervals({{grid_before(spanned_.start), grid_before(spanned_.end) + width}}, table,
                       "spikes");
}

Recording::Epoch Recording::bin_intervals(const std::vector<Interval>& intervals,
                                          const Settings& table, const std::string& key) const {
  BinnedSpikes bins = bin_spikes(spikes_, intervals, bin_ / time_unit_, counts_);
  const size_t count = bins.starts.size();
  const auto reject = [&](const std::string& problem) {
    table.reject(key, fmt::format("the epoch has {}. It runs from {:g} s to {:g} s, and the spikes "
                                  "from {:g} s to {:g} s. Check "
                                  "the intervals and the time unit; if they have another, set "
                                  "`interval_unit` (--interval-unit).",
                                  problem, intervals.front().start * time_unit_,
                                  intervals.back().end * time_unit_, spanned_.start * time_unit_,
                                  spanned_.end * time_unit_));
  };
  if (count < 2) reject(fmt::format("fewer than two bins of {:g} s", bin_));
  if (bins.spikes == 0) reject("no spikes");
  // Time after the recording has stopped would make all cells look correlated. A silence that the
  // epoch's own rate would have filled with 100 spikes is not chance.
  const auto outside = static_cast<double>(std::ranges::count_if(bins.starts, [&](double start) {
    return start + bin_ / time_unit_ < spanned_.start || start > spanned_.end;
  }));
  if (outside > 0.02 * count && outside * bins.spikes > 100 * (count - outside)) {
    reject(fmt::format("{} of its {} bins outside the recording", outside, count));
  }
  std::string description = fmt::format("{} spikes in {} bins of {:g} ms, as {}", bins.spikes,
                                        count, bin_ * 1e3, counts_ ? "counts" : "bits");
  for (double& start : bins.starts) start *= time_unit_;
  return {std::move(bins), std::move(description)};
}

}  // namespace abstrata
