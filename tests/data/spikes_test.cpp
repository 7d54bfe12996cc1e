#include "data/spikes/spikes.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "data/formats/npy.h"
#include "data/spikes/bins.h"
#include "support/inputs.h"
#include "system/files.h"

namespace abstrata {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SpikeFiles : public testing::Test {
 protected:
  std::filesystem::path saved(const std::string& text) const {
    write_file(folder.path() / "file.txt", text);
    return folder.path() / "file.txt";
  }

  TemporaryFolder folder;
};

std::vector<float> spike_counts(std::vector<double> times, const std::vector<Interval>& intervals,
                                double width) {
  const std::vector<uint32_t> cells(times.size());
  return std::get<Matrix<float>>(
             bin_spikes({std::move(times), cells, {{"a"}}}, intervals, width, true).activity)
      .values;
}

TEST_F(SpikeFiles, CellsAreNamedByAnyNumberOrWordAndSpikesComeInAnyOrder) {
  const Spikes spikes =
      read_spikes(saved("0.5 tt3\n0.1 10.0\n0.3 2\n0.2 1.0e+01\n0.9 1.10\n0.7 1.1\n0.8 ca1\n"));
  EXPECT_THAT(spikes.cell_names(), ElementsAre("1.1", "1.10", "2", "10", "ca1", "tt3"));
  EXPECT_THAT(spikes.cells, ElementsAre(5, 3, 2, 3, 1, 0, 4));
  EXPECT_THAT(spikes.times, ElementsAre(0.5, 0.1, 0.3, 0.2, 0.9, 0.7, 0.8));
}

TEST_F(SpikeFiles, HeadersIndexColumnsAndDecimalCommasChangeNothing) {
  for (const char* text :
       {"0.5 b\n1.5 a\n2.5 b\n", "cell,time\r\nb,0.5\r\na,1.5\r\nb,2.5\r\n",
        ",t,id\n0,0.5,b\n1,1.5,a\n2,2.5,b\n", "Zeit;Zelle\n0,5;b\n1,5;a\n2,5;b\n",
        "depth\tunit\tspike_time\n7\tb\t0.5\n9\ta\t1.5\n7\tb\t2.5\n"}) {
    SCOPED_TRACE(text);
    const Spikes spikes = read_spikes(saved(text));
    EXPECT_THAT(spikes.times, ElementsAre(0.5, 1.5, 2.5));
    EXPECT_THAT(spikes.cells, ElementsAre(1, 0, 1));
  }
}

TEST_F(SpikeFiles, FaultyTextIsRefusedWithItsPlace) {
  const auto refusal_of = [&](const std::string& text) {
    return refusal([&] { read_spikes(saved(text)); });
  };
  EXPECT_THAT(refusal_of("0.5,a\n0.6,a\nsoon,b\n0.7,a\n"), HasSubstr("line 3"));
  EXPECT_THAT(refusal_of("0.5,1\n0.6,NaN\n0.7,1\n"), HasSubstr("line 2"));
  EXPECT_THAT(refusal_of("0.5 1 7\n0.6 2 7\n"), HasSubstr("has 3 columns"));
  std::string swapped;
  for (int spike = 0; spike < 200; ++spike) swapped += fmt::format("{} {}.5\n", spike % 3, spike);
  EXPECT_THAT(refusal_of(swapped), HasSubstr("Put the time first"));
}

TEST_F(SpikeFiles, KilosortsFilesAreFoundFromTheirFolder) {
  write_npy(folder.path() / "spike_times.npy", Array(std::vector<int64_t>{30, 5'000'000'000, 90}));
  EXPECT_THAT(refusal([&] { read_spikes(folder.path()); }), HasSubstr("--clusters"));
  write_npy(folder.path() / "spike_clusters.npy", Array(std::vector<int64_t>{12, 0}));
  EXPECT_THAT(refusal([&] { read_spikes(folder.path()); }), HasSubstr("has 3 spikes, but"));
  write_npy(folder.path() / "spike_clusters.npy", Array(std::vector<int64_t>{12, 0, 12}));
  const Spikes spikes = read_spikes(folder.path());
  EXPECT_THAT(spikes.times, ElementsAre(30, 5e9, 90));
  EXPECT_THAT(spikes.cell_names(), ElementsAre("0", "12"));
  EXPECT_THAT(spikes.cells, ElementsAre(1, 0, 1));
}

TEST_F(SpikeFiles, TimesInSinglePrecisionMeanTheirDecimals) {
  Matrix<float> table(2, 2);
  table.values = {0.7F, 3, 0.9F, 4};
  write_npy(folder.path() / "table.npy", Array(table));
  EXPECT_THAT(read_spikes(folder.path() / "table.npy").times, ElementsAre(0.7, 0.9));
}

TEST_F(SpikeFiles, IntervalsAreSortedAndMustNotOverlapOrRunBackwards) {
  const std::vector<Interval> intervals = read_intervals(saved("5.5 7\n1 5.5\n")).intervals;
  ASSERT_EQ(intervals.size(), 2);
  EXPECT_EQ(intervals[0].start, 1);
  EXPECT_EQ(intervals[1].end, 7);
  EXPECT_THAT(refusal([&] { read_intervals(saved("1 6\n5.5 7\n")); }),
              HasSubstr("line 2: the interval from 5.5 overlaps"));
  EXPECT_THAT(refusal([&] { read_intervals(saved("100 20\n")); }),
              HasSubstr("'start' and 'duration'"));
}

/// 600 spikes of 6 cells, in order of time, each as a line that `line(time, cell)` gives.
std::string spike_table(const std::string& header, const auto& line) {
  Random random(test_key(2));
  std::string text = header + "\n";
  for (int spike = 0; spike < 600; ++spike) text += line(spike / 20.0, random.below(6)) + "\n";
  return text;
}

TEST_F(SpikeFiles, AColumnThatSplitsACellIsNeverIgnored) {
  const auto path = saved(spike_table("Channel,Unit,Timestamp", [](double time, size_t cell) {
    return fmt::format("{},{},{}", cell / 2, cell % 2, time);
  }));
  EXPECT_THAT(refusal([&] { read_spikes(path); }), HasSubstr("to Channel,Unit;"));
  EXPECT_THAT(read_spikes(path, {.cell = {"Channel", "Unit"}}).cell_names(),
              ElementsAre("0/0", "0/1", "1/0", "1/1", "2/0", "2/1"));
  EXPECT_THAT(read_spikes(path, {.time = "3", .cell = {"Unit"}}).cell_names(),
              ElementsAre("0", "1"));
}

TEST_F(SpikeFiles, TimesThatStartAgainInEachTrialAreRefused) {
  for (const std::string name : {"trial", "k"}) {
    const auto path = saved(spike_table(name + ",unit,time", [](double time, size_t cell) {
      return fmt::format("{},{},{}", std::floor(time / 3), cell, std::fmod(time, 3));
    }));
    EXPECT_THAT(refusal([&] { read_spikes(path); }), HasSubstr("the times start again"));
    if (name != "trial") continue;
    EXPECT_THAT(refusal([&] { read_spikes(path, {.cell = {"unit"}}); }), HasSubstr("each 'trial'"));
  }
  EXPECT_THAT(refusal([&] { read_spikes(saved("trial,time\n1,0.5\n2,0.1\n")); }),
              HasSubstr("--cell-columns"));
}

TEST_F(SpikeFiles, ColumnsThatDescribeACellASpikeOrAStretchOfTimeAreNamedAsUnused) {
  const Spikes spikes = read_spikes(saved(
      spike_table("cell_type,time,amplitude,cell_id,trial,state", [](double time, size_t cell) {
        return fmt::format("{},{},{},{},{},{}", cell < 2 ? "int" : "pyr", time, std::sin(time),
                           cell, std::floor(time * 4), time > 10 && time < 20 ? "run" : "rest");
      })));
  EXPECT_EQ(spikes.known_cells.size(), 6);
  EXPECT_EQ(spikes.remarks.back(),
            "times from column 'time', cells from column 'cell_id', columns 'cell_type', "
            "'amplitude', 'trial', 'state' not used");
  EXPECT_THAT(
      read_spikes(saved("timestamps population node_ids\n0.1 v1 4\n0.2 v1 2\n")).cell_names(),
      ElementsAre("2", "4"));
}

TEST_F(SpikeFiles, ASortersRateAndLabelsAreReadAndNoiseIsLeftOut) {
  write_npy(folder.path() / "spike_times.npy", Array(std::vector<int64_t>{1, 2, 3, 4, 5, 6}));
  write_npy(folder.path() / "spike_clusters.npy", Array(std::vector<int64_t>{1, 2, 3, 4, 4, 1}));
  write_file(folder.path() / "params.py", "dtype = 'int16'\r\nsample_rate = 25000. #Hz\r\n");
  write_file(folder.path() / "cluster_group.tsv", "cluster_id\tgroup\n1\tgood\n2\tnoise\n3\tmua\n");
  EXPECT_EQ(read_spikes(folder.path()).time_unit, 1 / 25000.0);
  const auto chosen = [&](const CellChoice& choice) {
    Spikes spikes = read_spikes(folder.path());
    choose_cells(spikes, choice);
    std::string cell_of_each_spike;
    for (const uint32_t cell : spikes.cells) cell_of_each_spike += spikes.known_cells[cell].name;
    return cell_of_each_spike;
  };
  EXPECT_EQ(chosen({}), "13441");
  EXPECT_EQ(chosen({.curation = {"all"}}), "123441");
  EXPECT_EQ(chosen({.curation = {"Good", "mua"}}), "131");
  EXPECT_EQ(chosen({.keep = {"2:4"}, .drop = {"3"}}), "44");
  EXPECT_EQ(chosen({.fewest_spikes = 1.5}), "1441");
  EXPECT_THAT(refusal([&] { chosen({.curation = {"godo"}}); }), HasSubstr("'good'"));
  write_file(folder.path() / "cluster_group.tsv", "group,note,cluster_id\nnoise,too wide,4\n");
  EXPECT_EQ(chosen({}), "1231");
  write_file(folder.path() / "cluster_group.tsv", "cluster_id\tgroup\n");
  EXPECT_EQ(chosen({.curation = {"unsorted"}}), "123441");
}

TEST_F(SpikeFiles, IntervalsCanHaveDurationsAndLabels) {
  EXPECT_THAT(read_intervals(saved("start,duration\n2,15\n")).intervals,
              ElementsAre(Interval{2, 17}));
  const std::string events = saved("onset\tduration\tgender\n0.1\t0.2\ta\n0.3\t1\tb\n5\t1\ta\n");
  EXPECT_THAT(read_intervals(events).remarks.back(), HasSubstr("all labels taken together (a, b)"));
  EXPECT_THAT(read_intervals(events + ":/A").intervals,
              ElementsAre(Interval{0.1, 0.3}, Interval{5, 6}));
  EXPECT_THAT(refusal([&] { read_intervals(events + ":/c"); }), HasSubstr("Choose from: a, b."));
}

RC_GTEST_PROP(Intervals, TheCommonOnesHoldTheTimesThatBothHold, (uint32_t first, uint32_t second)) {
  const auto runs_of_ones = [](uint64_t bits) {
    std::vector<Interval> runs;
    for (int bit = 0; bit < 32; ++bit) {
      if ((bits >> bit & 1) == 0) continue;
      if (runs.empty() || runs.back().end < bit) runs.push_back({static_cast<double>(bit)});
      runs.back().end = bit + 1;
    }
    return runs;
  };
  RC_ASSERT(common_intervals(runs_of_ones(first), runs_of_ones(second)) ==
            runs_of_ones(first & second));
}

TEST(SpikeBins, ASpikeAtThreeTenthsIsInTheFourthBinOfATenth) {
  EXPECT_THAT(spike_counts({0.3}, {{0, 0.6}}, 0.1), ElementsAre(0, 0, 0, 1, 0, 0));
}

TEST(SpikeBins, BinsAreHalfOpenStartWithEachIntervalAndEndWithTheLastWholeOne) {
  EXPECT_THAT(
      spike_counts({0.9, 1, 1.9, 2, 3, 3.2, 10.25, 11.25, 12.25}, {{1, 3.5}, {10.25, 12.25}}, 1),
      ElementsAre(2, 1, 1, 1));
}

RC_GTEST_PROP(SpikeBins, DecimalTimesFallWhereWholeNumbersWould, (uint64_t seed)) {
  Random random(test_key(seed));
  // In tenths of a millisecond, up to the seconds since 1970.
  const auto start = static_cast<int64_t>(random.below(size_t{1} << random.below(45))) - 500;
  const auto width = static_cast<int64_t>(1 + random.below(1000));
  std::vector<double> times;
  std::vector<float> expected(50);
  for (int spike = 0; spike < 200; ++spike) {
    const size_t bin = random.below(50);
    ++expected[bin];
    times.push_back(
        (start + static_cast<int64_t>(bin) * width + (random.bernoulli(0.5) ? 0 : width - 1)) /
        1e4);
  }
  RC_ASSERT(spike_counts(times, {{start / 1e4, (start + 50 * width) / 1e4}}, width / 10.0 * 1e-3) ==
            expected);
}

TEST(SpikeBins, AbsurdlyManyBinsAreRefusedAtOnce) {
  EXPECT_THAT(refusal([] {
                spike_counts({1}, {{0, 1e300}}, 0.1);
              }),
              HasSubstr("Check the time unit"));
}

TEST(SpikeBins, UnitsAndDurationsNeedTheirSuffix) {
  EXPECT_EQ(parse_time_unit("ms"), 1e-3);
  EXPECT_EQ(parse_time_unit("30 kHz"), parse_time_unit("30000Hz"));
  EXPECT_EQ(parse_time_unit("0.1ms"), parse_time_unit("10kHz"));
  EXPECT_EQ(parse_time_unit("20000hz"), 5e-5);
  EXPECT_EQ(parse_duration("0.25 s"), parse_duration("250ms"));
  for (const char* text : {"", "100", "0s", "-5ms", "infs", "nans", "5 min", "0Hz"}) {
    EXPECT_FALSE(parse_duration(text) || parse_time_unit(text)) << text;
  }
}

}  // namespace
}  // namespace abstrata
