#include "tasks/inputs/recording.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "tasks/inputs/data_set.h"

namespace abstrata {
namespace {

constexpr const char* time_unit_choices =
    "Give s, ms, us, a tick such as 0.1ms, or a sampling rate such as 30000Hz.";

double read_time_unit(const Settings& table, const std::string& key, const std::string& text) {
  const std::optional<double> seconds = parse_time_unit(text);
  if (!seconds)
    table.reject(key, fmt::format("'{}' is not a unit of time. {}", text, time_unit_choices));
  return *seconds;
}

/// The unit that is stated or, failing that, the files' own.
double settle_time_unit(const Settings& table, const std::optional<std::string>& stated,
                        Spikes& spikes) {
  if (!stated && !spikes.time_unit) {
    refuse(
        "`time_unit` (--time-unit) is missing, and the unit of the times in {} is never guessed. "
        "{}",
        spikes.origin, time_unit_choices);
  }
  const double unit = stated ? read_time_unit(table, "time_unit", *stated) : *spikes.time_unit;
  if (!spikes.time_unit) return unit;
  const std::string said = fmt::format(
      "{} gives times in {}", spikes.time_unit_origin,
      spikes.time_unit == 1 ? "seconds"
                            : fmt::format("samples at {:.10g} Hz", 1 / *spikes.time_unit));
  // A rate that was calibrated against another clock differs a little from the nominal one.
  if (std::abs(unit / *spikes.time_unit - 1) > 1e-4) {
    table.reject("time_unit", fmt::format("found '{}', but {}. Leave it out.", *stated, said));
  }
  spikes.remarks.push_back(said);
  return unit;
}

std::string in_brackets(const std::vector<std::string>& remarks) {
  return remarks.empty() ? "" : " (" + join(remarks, "; ") + ")";
}

double summed_length(const std::vector<Interval>& intervals) {
  double length = 0;
  for (const Interval& interval : intervals) length += interval.end - interval.start;
  return length;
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
                      static_cast<double>(spikes.known_cells.size()) / seconds;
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
    Recording::Epoch epoch = recording.bin_epoch(keys.intervals, table, "intervals");
    add_data_set(study, {.name = name,
                         .samples = std::move(epoch.bins.activity),
                         .facts = {.recording = true,
                                   .column_names = recording.cell_names(),
                                   .why_not_binary = "They are spike counts: remove `counts`."},
                         .note = recording.description() + "; " + epoch.description,
                         .remarks = {"data." + name + ".spikes", recording.remarks()}});
  }
}

const Registered<Planner> spike_data_planner([] {
  return Planner{Stage::inputs, "spikes", plan_spike_data, {keys_of<SpikeDataKeys>()}};
});

}  // namespace

void RecordingKeys::declare(Keys& keys) {
  keys.add("spikes", spikes, "`time cell` text, a sorter's folder, or an NWB file",
           {.required = true});
  keys.add("time_unit", time_unit,
           "of the times, unless the files say: s, ms, us, 0.1ms, or a rate such as 30kHz",
           {.value_name = "UNIT"});
  keys.add("interval_unit", interval_unit, "of the intervals, if it is another",
           {.value_name = "UNIT"});
  keys.add("bin", bin, "the width of a bin", {.value_name = "DURATION"});
  keys.add("counts", counts, "count the spikes in a bin, and not only whether there is one");
  keys.add("clusters", columns.clusters,
           "the cells of a spike_times.npy, if not spike_clusters.npy beside it");
  keys.add("time_column", columns.time, "the column of a table that holds the times",
           {.effect = Effect::location, .value_name = "COLUMN"});
  keys.add("cell_columns", columns.cell, "those that together name a cell, as in channel,unit",
           {.effect = Effect::location, .value_name = "COLUMNS"});
  keys.add("keep", cells.keep, "use only these cells, as in 3,7 or 1:40", {.value_name = "CELLS"});
  keys.add("drop", cells.drop, "leave these cells out", {.value_name = "CELLS"});
  keys.add("curation", cells.curation,
           "use the cells with these labels, as in good,mua, or all; by default all but noise",
           {.effect = Effect::location, .value_name = "LABELS"});
  keys.add("min_rate", min_rate, "leave out cells that fire less often, in Hz",
           {.bounds = {0, 1e6}});
}

Recording::Recording(Study& study, const Settings& table, const RecordingKeys& keys)
    : study_(study),
      table_(table),
      keys_(keys),
      bin_(read_bin_width(table, keys.bin)),
      spikes_(read_spikes(keys.spikes, keys.columns)) {
  study.inputs.insert(spikes_.checksums.begin(), spikes_.checksums.end());
  time_unit_ = settle_time_unit(table, keys.time_unit, spikes_);
  interval_unit_ =
      keys.interval_unit ? read_time_unit(table, "interval_unit", *keys.interval_unit) : time_unit_;
  const auto [first, last] = std::ranges::minmax(spikes_.times);
  spanned_ = {first, last};
  const double seconds = (last - first) * time_unit_;
  check_firing_rate(table, spikes_, seconds);
  keys_.cells.fewest_spikes = keys.min_rate * seconds;
  choose_cells(spikes_, keys_.cells);
  cell_names_ = spikes_.cell_names();
  description_ = fmt::format("{} spikes of {} cells over {}, from {}{}", spikes_.times.size(),
                             cell_names_.size(), format_duration(seconds), spikes_.origin,
                             in_brackets(spikes_.remarks));
}

Recording::Epoch Recording::bin_epoch(const std::filesystem::path& file, const Settings& table,
                                      const std::string& key) const {
  if (file.empty()) {
    const double width = bin_ / time_unit_;
    // The margin puts a spike that lies on the grid into the later bin, whatever the rounding.
    const auto on_grid = [width](double time) { return std::floor(time / width + 1e-9) * width; };
    return bin_intervals({{on_grid(spanned_.start), on_grid(spanned_.end) + width}},
                         {"the whole recording"}, table, key);
  }
  IntervalFile found = read_intervals(file);
  study_.inputs[file.string()] = Digest{}.with(std::as_bytes(std::span(found.intervals)));
  const double scale = found.time_unit.value_or(interval_unit_) / time_unit_;
  for (Interval& interval : found.intervals)
    interval = {interval.start * scale, interval.end * scale};
  return bin_intervals(std::move(found.intervals), std::move(found.remarks), table, key);
}

Recording::Epoch Recording::bin_other_spikes(const std::filesystem::path& file,
                                             const Settings& table, const std::string& key) const {
  RecordingKeys keys = keys_;
  keys.spikes = file;
  keys.columns.clusters.clear();
  keys.cells = {.curation = {"all"}};
  keys.min_rate = 0;
  Recording other(study_, table_, keys);
  const auto shared = std::ranges::count_if(other.cell_names_, [&](const std::string& name) {
    return std::ranges::count(cell_names_, name) > 0;
  });
  set_cells(other.spikes_, cell_names_);
  Epoch epoch = other.bin_epoch("", table, key);
  epoch.description +=
      fmt::format("; {}, of which {} are among the task's", other.description_, shared);
  return epoch;
}

Recording::Epoch Recording::bin_intervals(std::vector<Interval> intervals,
                                          std::vector<std::string> remarks, const Settings& table,
                                          const std::string& key) const {
  const double length = summed_length(intervals);
  for (const Cell& cell : spikes_.known_cells) {
    if (cell.observed) intervals = common_intervals(intervals, *cell.observed);
    if (!intervals.empty()) continue;
    table.reject(
        key, fmt::format("the cell {} was not observed in this epoch together with those before "
                         "it. Choose cells with `keep` or `drop`.",
                         cell.name));
  }
  if (const double unobserved = length - summed_length(intervals); unobserved > 0) {
    remarks.push_back(format_duration(unobserved * time_unit_) +
                      " left out as not observed in all cells");
  }
  BinnedSpikes bins = bin_spikes(spikes_, intervals, bin_ / time_unit_, keys_.counts);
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
  std::string description =
      fmt::format("{} spikes in {} bins of {:g} ms, as {}{}", bins.spikes, count, bin_ * 1e3,
                  keys_.counts ? "counts" : "bits", in_brackets(remarks));
  for (double& start : bins.starts) start *= time_unit_;
  return {std::move(bins), std::move(description)};
}

}  // namespace abstrata
