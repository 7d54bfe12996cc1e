#include "job/changes.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace abstrata {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Adds a finished task in the group of its kind, and returns its digest as text.
std::string add_task(Index& index, const std::string& kind, int version, const std::string& lines) {
  const std::string text =
      fmt::format("algorithm version = {}\n{}\ntask = {}\n", version, lines, kind);
  index.entries.push_back({kind, {"data"}, "/" + kind, index.tasks.size()});
  index.tasks.push_back({Digest{}.with(text), text, 0, TaskState::done});
  index.locations.push_back({"/" + kind, {kind == "train" ? "hidden_bias" : "weights"}});
  return index.tasks.back().digest.hex();
}

Fate fate_of_one(const std::string& kind, int old_version, const std::string& before, int version,
                 const std::string& after) {
  Index stored;
  Index planned;
  add_task(stored, kind, old_version, before);
  add_task(planned, kind, version, after);
  const Changes changes = compare(stored, planned);
  EXPECT_EQ(find_loss(stored, planned, changes).has_value(), changes.fates[0] == Fate::lost);
  EXPECT_EQ(changes.finished_as[0].has_value(), changes.fates[0] == Fate::kept);
  return changes.fates[0];
}

TEST(Changes, AHigherVersionMendsAnAnalysisOfTheSameInputWhateverItsDefaultsAre) {
  EXPECT_EQ(fate_of_one("fit", 1, "input = x", 1, "input = x"), Fate::kept);
  EXPECT_EQ(fate_of_one("fit", 9, "input = x\na = 1", 10, "input = x\na = 2\nb = 1"), Fate::mended);
  EXPECT_EQ(fate_of_one("fit", 1, "input = x", 2, "input = y"), Fate::lost);
  EXPECT_EQ(fate_of_one("fit", 2, "input = x", 1, "input = x"), Fate::lost);
}

TEST(Changes, MoreEffortRefinesAnAnalysisIfNothingElseChanges) {
  const auto fate = [](const std::string& after) {
    return fate_of_one("fit", 1, "a = 9\neffort b = 5\nc = 1", 1, after);
  };
  EXPECT_EQ(fate("effort a = 10\neffort b = 5\nc = 1"), Fate::refined);
  EXPECT_EQ(fate("effort a = 9\neffort b = 1e+06\nc = 1"), Fate::refined);
  EXPECT_EQ(fate("effort a = 10\neffort b = 4\nc = 1"), Fate::lost);
  EXPECT_EQ(fate("effort a = 10\neffort b = 5\nc = 2"), Fate::lost);
  EXPECT_EQ(fate("effort a = 10\neffort b = 5\nc = 1\nd = 1"), Fate::lost);
  EXPECT_EQ(fate("effort a = \"auto\"\neffort b = 5\nc = 1"), Fate::lost);
}

TEST(Changes, DataThatAReleaseFindsToBeARecordingIsAnalysedAgain) {
  Index stored{{.study = "[data.a]\nrecording = false\nrows = 9\n", .input_checksums = {"1"}}};
  add_task(stored, "fit", 1, "input = x");
  const auto fate = [&](const std::string& table, const std::string& checksum) {
    Index planned{{.study = "[data.a]\n" + table, .input_checksums = {checksum}}};
    add_task(planned, "fit", 1, "input = y\nrecording = true");
    return compare(stored, planned).fates[0];
  };
  EXPECT_EQ(fate("recording = \"auto\"\nrows = 9\n", "1"), Fate::mended);
  EXPECT_EQ(fate("recording = true\nrows = 9\n", "1"), Fate::lost);
  EXPECT_EQ(fate("recording = \"auto\"\nrows = 8\n", "1"), Fate::lost);
  EXPECT_EQ(fate("recording = \"auto\"\nrows = 9\n", "2"), Fate::lost);
}

TEST(Changes, ANetworkIsNeverRedoneUnasked) {
  EXPECT_EQ(fate_of_one("train", 1, "input = x", 2, "input = x"), Fate::lost);
  EXPECT_EQ(fate_of_one("train", 1, "effort a = 1", 1, "effort a = 2"), Fate::lost);
}

TEST(Changes, WhatRestsOnAMendedAnalysisIsRedoneWithIt) {
  const auto chain = [](int version) {
    Index index;
    add_task(index, "other", 1, "");
    add_task(index, "second", 1, "basis = " + add_task(index, "first", version, ""));
    return index;
  };
  const Changes changes = compare(chain(1), chain(2));
  EXPECT_THAT(changes.fates, ElementsAre(Fate::kept, Fate::mended, Fate::mended));
  EXPECT_THAT(describe_redoing(chain(1), changes), HasSubstr("method: first (1), second (1)"));
}

TEST(Changes, UnderOneDigestAContradictingTextVoidsATaskAndWhatRestsOnIt) {
  Index stored;
  add_task(stored, "second", 1, "input = " + add_task(stored, "first", 1, "a = 1\nb = 1"));
  Index planned = stored;
  planned.tasks[0].definition = "effort a = 1\nc = 1\n";
  EXPECT_THAT(compare(stored, planned).fates, ElementsAre(Fate::kept, Fate::kept));
  planned.tasks[0].definition = "a = \"none\"\n";
  EXPECT_THAT(compare(stored, planned).fates, ElementsAre(Fate::lost, Fate::lost));
  EXPECT_EQ(compare(stored, planned).reused_digests.size(), 2U);
}

}  // namespace
}  // namespace abstrata
