#include <gtest/gtest.h>

#include <algorithm>

#include "data/formats/npy.h"
#include "plan/study.h"
#include "support/interruptions.h"
#include "support/spectra.h"
#include "system/files.h"

namespace abstrata {
namespace {

class SpectrumStudy : public testing::Test {
 protected:
  /// A study of the spectrum of 40 x 12 normal samples, with further keys.
  Study planned(const std::string& keys) const {
    write_npy(folder.path() / "x.npy", Array(normal_samples(40, 12, 1)));
    write_file(folder.path() / "study.toml",
               "data.x.source = 'x.npy'\nnetwork.layers = []\nanalysis.run = 'spectrum'\n" + keys);
    return plan_study(StudyFile::read(folder.path() / "study.toml"), folder.path());
  }

  TemporaryFolder folder;
};

std::vector<std::byte> bytes_of_spectrum_task(const Task& task, Checkpoint& checkpoint) {
  Outputs outputs = task.run({task.definition.digest(), checkpoint});
  EXPECT_LE(outputs.scalars.size(), task.capacity.scalars);
  Archive archive;
  for (Scalar& scalar : outputs.scalars) archive(scalar.quantity, scalar.value);
  for (auto& [name, array] : outputs.arrays) archive(array.bytes);
  return archive.bytes();
}

TEST_F(SpectrumStudy, EveryStageOfATaskResumesWithTheSameBits) {
  const Study study = planned(R"(
    spectrum = { prior = "sparse", precision_penalty = 1, shuffles = 19 }
    [sweep.all]
    columns = 12
    s = 2
    r = 0.2
    draws = 20
    estimators = ["plain", "non-negative", "sparse", "large-entries", "beta-1", "beta-infinity"])");
  size_t checked = 0;
  for (const Task& task : study.plan.tasks()) {
    if (task.kind != "spectrum" && task.kind != "sweep") continue;
    const auto compute = [&](Checkpoint& checkpoint) {
      return bytes_of_spectrum_task(task, checkpoint);
    };
    Checkpoint never;
    size_t stops = 0;
    EXPECT_TRUE(run_interrupted(1, stops, compute) == compute(never)) << task.group;
    EXPECT_GT(stops, 10) << task.group;
    ++checked;
  }
  EXPECT_EQ(checked, 7);
}

TEST_F(SpectrumStudy, ASweepKeepsItsPointsWhenItIsRenamedOrGrows) {
  const Study small = planned("sweep.a = { s = 1, r = 0.5 }");
  const Study large =
      planned("sweep.b = { s = [1, 2], r = [0.1, 0.5], estimators = ['sparse', 'plain'] }");
  const Digest point = small.plan.tasks().back().definition.digest();
  EXPECT_EQ(small.plan.tasks().back().kind, "sweep");
  EXPECT_EQ(std::ranges::count(large.plan.tasks(), point,
                               [](const Task& task) { return task.definition.digest(); }),
            1);
}

TEST_F(SpectrumStudy, KeysThatMakeNoSenseAreRefused) {
  for (const auto& [keys, message] : std::map<std::string, std::string>{
           {"spectrum.shuffles = 5", "at least 19, or 0"},
           {"spectrum.prior_strength = 1", "have a strength"},
           {"spectrum = { components = 2, projections = 3 }", "from 0 to 2"},
           {"sweep.a = { s = 1, r = [] }", "0 points"},
           {"sweep.a = { s = 1, r = 0 }", "sweep.a.r"},
           {"sweep.a = { s = 1, r = 1, potential.a = 1 }", "already sets the strength"},
           {"sweep.a = { r = 1, potential.b = -0.5 }", "from -0.49"}}) {
    EXPECT_THAT(refusal([&, &given = keys] { planned(given); }), testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace abstrata
