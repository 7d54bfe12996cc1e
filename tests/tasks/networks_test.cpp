// Grids, stages and chosen epochs, as they are planned.

#include <algorithm>
#include <set>
#include <tuple>

#include "plan/study.h"
#include "quantities/variants.h"
#include "support/inputs.h"
#include "support/interruptions.h"
#include "system/files.h"

namespace abstrata {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PlannedNetworks : public testing::Test {
 protected:
  void SetUp() override {
    write_file(folder.path() / "bits.csv", "0,1,1\n1,0,1\n0,0,1\n1,1,0\n0,1,0\n1,0,0\n");
    write_file(folder.path() / "study.toml",
               "data.a.source = 'bits.csv'\nnetwork.layers = [4, 2]\n"
               "training = { method = 'cd', epochs = 6 }");
  }

  Study plan(const std::vector<std::string>& changes) const {
    StudyFile file = StudyFile::read(folder.path() / "study.toml");
    for (const std::string& change : changes) file.set(change);
    return plan_study(file, folder.path());
  }

  /// Those that have a task of this kind.
  std::set<std::string> variants(const std::vector<std::string>& changes,
                                 const std::string& kind = "train") const {
    const Study study = plan(changes);
    std::set<std::string> names;
    for (const Entry& entry : study.plan.entries()) {
      if (entry.kind == kind) names.insert(entry.place.variant);
    }
    return names;
  }

  std::string refusal_of(const std::vector<std::string>& changes) const {
    return refusal([&] { plan(changes); });
  }

  TemporaryFolder folder;
};

TEST_F(PlannedNetworks, AVariantInheritsListsAndAMethodLeavesOutKeysThatItLacks) {
  EXPECT_THAT(variants({"training.rate=[0.1]"}), ElementsAre("base"));
  EXPECT_THAT(variants({"training.rate=[0.1, 1]", "variant.p.training.method=pcd",
                        "variant.q.training.rate=2"}),
              ElementsAre("base:rate=0.1", "base:rate=1", "p:rate=0.1", "p:rate=1", "q"));
  EXPECT_THAT(
      variants({"training.rate=[0.1, 1]", "training.method=[cd, tempered]"}),
      ElementsAre("base:method=cd,rate=0.1", "base:method=cd,rate=1", "base:method=tempered"));
}

TEST_F(PlannedNetworks, AnAnalysisChoosesAVariantAPointOrAnEpoch) {
  const auto measured = [&](const std::string& choice) {
    return variants({"training.steps=[1, 2]", "trajectory.epochs=3", "hfm.variants=" + choice},
                    "hfm");
  };
  EXPECT_EQ(measured("base").size(), 4);
  EXPECT_THAT(measured("base:steps=2"), ElementsAre("base:steps=2", "base:steps=2@3"));
  EXPECT_THAT(measured("base:steps=2@3"), ElementsAre("base:steps=2@3"));
}

TEST_F(PlannedNetworks, BadListsAreRefusedWithTheirCause) {
  const std::string ten = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]";
  const std::vector<std::string> thousand{"training.steps=" + ten, "training.batch=" + ten,
                                          "training.rate=" + ten};
  const auto with = [&](const std::string& more) {
    std::vector<std::string> changes = thousand;
    changes.push_back(more);
    return refusal_of(changes);
  };
  EXPECT_THAT(with("training.epochs=" + ten), HasSubstr("a grid of 10000 points"));
  EXPECT_THAT(refusal_of({"training.steps=" + ten, "training.batch=" + ten, "seeds=200",
                          "network.layers=" + ten, "trajectory.epochs=[1, 2, 3]"}),
              HasSubstr("over 1000000 tasks"));
  EXPECT_THAT(refusal_of({"training.rate=[]"}), HasSubstr("the list is empty"));
  EXPECT_THAT(refusal_of({"training.rate=[0.01, 1e-2]"}), HasSubstr("0.01 is listed twice"));
  EXPECT_THAT(refusal_of({"training.steps=[1, 0]"}), HasSubstr("found 0"));
  EXPECT_THAT(refusal_of({"training.extend_to=[9, 8]"}), HasSubstr("reached epoch 9"));
  EXPECT_THAT(refusal_of({"trajectory.epochs=7"}), HasSubstr("training.extend_to = 7"));
  EXPECT_THAT(refusal_of({"variant.'x@3'.training.rate=1"}), HasSubstr("Choose another name"));
}

TEST_F(PlannedNetworks, AReplayHasTheSameBitsHoweverOftenItIsStopped) {
  const Study study = plan({"trajectory.epochs=[0, 2, 3]", "training.batch=2"});
  const Task& task = *std::ranges::find(study.plan.tasks(), "replay", &Task::kind);
  const auto replay = [&](Checkpoint& checkpoint) {
    return task.run({{}, checkpoint}).arrays.at("replayed").vector<float>();
  };
  Checkpoint never;
  const std::vector<float> whole = replay(never);
  EXPECT_EQ(whole.size(), 3 * (3 * 4 + 3 + 4));
  size_t stops = 0;
  EXPECT_EQ(run_interrupted(1, stops, replay), whole);
  EXPECT_GE(stops, 9);
}

TEST(TrainingNames, AreReadAsTheyAreWritten) {
  for (const char* plain : {"base", "a@b", "a@", "a:b", "a=b", "a=b:c"}) {
    EXPECT_EQ(TrainingName::parse(plain).variant, plain);
    const TrainingName name{plain, {{"layers", "20-10"}, {"rate", "1e-05"}}, 30};
    const TrainingName read = TrainingName::parse(name.text());
    EXPECT_EQ(std::tie(read.variant, read.point, read.epoch),
              std::tie(name.variant, name.point, name.epoch));
  }
}

}  // namespace
}  // namespace abstrata
