#include <set>

#include "data/formats/npy.h"
#include "plan/study.h"
#include "support/inputs.h"
#include "system/files.h"

namespace abstrata {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class PlannedData : public testing::Test {
 protected:
  void SetUp() override {
    // Row r spells r in binary, and has the label r % 3.
    std::vector<uint8_t> pixels;
    std::vector<int64_t> labels;
    for (size_t row = 0; row < 60; ++row) {
      for (size_t bit = 0; bit < 9; ++bit) pixels.push_back((row >> bit) & 1);
      labels.push_back(static_cast<int64_t>(row % 3));
    }
    write_npy(folder.path() / "x.npy", Array(std::span<const uint8_t>(pixels), {60, 3, 3}));
    write_npy(folder.path() / "y.npy", Array(labels));
    save("narrow.csv", "a,b\n0,1\n1,1\n1,0\n");
  }

  void save(const std::string& name, const std::string& content) const {
    write_file(folder.path() / name, content);
  }

  Study plan(const std::string& tables) const {
    save("study.toml", tables + "\n[network]\nlayers = []\n[analysis]\nrun = []");
    return plan_study(StudyFile::read(folder.path() / "study.toml"), folder.path());
  }

  std::string refused(const std::string& tables) const {
    return refusal([&] { plan(tables); });
  }

  /// Each row as a number.
  std::vector<uint64_t> rows_in(const Layer& layer) const {
    const auto bits = layer.bits(context);
    return {bits->words().begin(), bits->words().end()};
  }

  TemporaryFolder folder;
  Checkpoint checkpoint;
  TaskContext context{{}, checkpoint};
  const std::string labelled = "[data.x]\nsource = 'x.npy'\nlabel_file = 'y.npy'\n";
};

TEST_F(PlannedData, LabelsAndRowsChooseASubsetThatNoNameOrSeedChanges) {
  const Study study = plan(labelled + "labels = [0, 2]\nrows = 25");
  const std::vector<uint64_t> rows = rows_in(study.layers.at(0));
  EXPECT_EQ(std::set(rows.begin(), rows.end()).size(), 25);
  const Outputs stored = study.plan.tasks().at(0).run(context);
  const auto labels = stored.arrays.at("labels").vector<int64_t>();
  EXPECT_THAT(labels, Each(testing::Ne(1)));
  for (size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(labels.at(i), rows[i] % 3);
  EXPECT_EQ(unpack_bytes(stored.arrays.at("states").matrix<uint8_t>(), 9),
            *study.layers[0].bits(context));
  const Study other = plan(
      "seeds = [7]\n[data.y]\nsource = 'x.npy'\nlabel_file = 'y.npy'\nlabels = [0, 2]\nrows = 25");
  EXPECT_EQ(other.layers.at(0).digest, study.layers[0].digest);
}

TEST_F(PlannedData, TheDigestFollowsTheValuesAndNotTheFile) {
  save("same.txt", "-1 1\n1 1\n1 -1\n");
  save("other.csv", "a,b\n0,1\n1,1\n1,1\n");
  const Study study =
      plan("data.a.source = 'narrow.csv'\ndata.b.source = 'same.txt'\ndata.c.source = 'other.csv'");
  EXPECT_EQ(study.layers.at(0).digest, study.layers.at(1).digest);
  EXPECT_NE(study.layers.at(0).digest, study.layers.at(2).digest);
  EXPECT_THAT(study.notes.at(1), AllOf(HasSubstr("3 rows x 2 columns"), HasSubstr("-1/+1")));
}

TEST_F(PlannedData, TestRowsHaveTheSameLabelsButAreNotThinned) {
  const Study study =
      plan(labelled + "test = 'x.npy'\ntest_label_file = 'y.npy'\nlabels = 1\nrows = 5");
  EXPECT_EQ(study.layers.size(), 1);
  EXPECT_THAT(
      study.data.at(0).second.test,
      testing::Optional(testing::Field(&Layer::facts, testing::Field(&SampleFacts::rows, 20))));
}

TEST_F(PlannedData, AugmentationMakesShiftedCopies) {
  save("dot.txt", "000010000\n");
  const Study study = plan(
      "[data.x]\nsource = 'dot.txt'\nsamples = 'rows'\nimage_width = 3\nrows = 200\naugment = { "
      "shift = 1 }");
  const std::vector<uint64_t> rows = rows_in(study.layers.at(0));
  EXPECT_EQ(rows.size(), 200);
  EXPECT_THAT(std::set(rows.begin(), rows.end()), ElementsAre(1, 2, 4, 8, 16, 32, 64, 128, 256));
}

TEST_F(PlannedData, AUnionStacksItsPartsWhereverTheyAreDefined) {
  save("more.txt", "00\n00\n");
  const Study study = plan(
      "data.all.union = ['both', 'a']\ndata.both.union = ['b', 'a']\n"
      "data.a.source = 'narrow.csv'\ndata.b.source = 'more.txt'");
  EXPECT_EQ(study.data.at(0).first, "all");
  EXPECT_THAT(rows_in(study.data[0].second.train), ElementsAre(0, 0, 2, 3, 1, 2, 3, 1));
}

TEST_F(PlannedData, BadInputNamesTheKeyAndTheRemedy) {
  for (const auto& [tables, message] : std::vector<std::pair<std::string, std::string>>{
           {labelled + "labels = [7]", "line 4: data.x.labels: no row of"},
           {labelled + "rows = 61", "only 60 to choose from"},
           {labelled + "row = 5", "Did you mean 'rows'?"},
           {labelled + "augment.shift = 3", "data.x.augment.shift: that would empty"},
           {labelled + "test = 'narrow.csv'", "has 2 columns, and"},
           {labelled + "[data.n]\nsource = 'narrow.csv'\n[data.u]\nunion = ['x', 'n']",
            "data.u.union: 'x' has 9 columns and 'n' has 2"},
           {"data.u.union = ['u']", "a part of itself"},
           {"data.x = { source = 'x.npy', labels = [1] }", "`label_file`"},
           {"data.x = { source = 'narrow.csv', label_file = 'y.npy' }",
            "one whole number for each row"},
           {"data.x = { source = 'narrow.csv', augment.rotate = 5 }", "`image_width`"},
           {"data.x.source = 'absent.csv'", "data.x.source: cannot open"},
           {"data.x.source = 'mnits'", "Did you mean 'mnist'?"},
           {"data.x.source = 'emnist-letters'", "abstrata fetch emnist-letters"},
           {"layers.x.files = ['x.npy', 's{seed}.npy']", "only some of the names"},
           {"layers.x.files = ['narrow.csv']", "too few for 5 blocks"},
           {labelled + "[layers.x]\nfiles = ['x.npy']", "a data set has the same name"},
       }) {
    EXPECT_THAT(refused(tables), HasSubstr(message)) << tables;
  }
}

TEST_F(PlannedData, LayersWithoutSeedsComeWholeAndInDisjointBlocks) {
  const Study study = plan("layers.net = { files = ['x.npy'], label_file = 'y.npy', blocks = 3 }");
  ASSERT_EQ(study.layers.size(), 4);
  EXPECT_EQ(study.layers[2].group, "/layers/net/seed_2/layer_1");
  std::multiset<uint64_t> in_blocks;
  for (const Layer& block : std::span(study.layers).subspan(1)) {
    for (const uint64_t row : rows_in(block)) in_blocks.insert(row);
    EXPECT_EQ(block.facts.rows, 20);
    for (size_t i = 0; i < 20; ++i) EXPECT_EQ(block.labels->at(i), rows_in(block)[i] % 3);
  }
  EXPECT_THAT(in_blocks, testing::ElementsAreArray(rows_in(study.layers[0])));
}

TEST_F(PlannedData, EachSeedHasItsOwnFilesWhoseBitsAreReadOnce) {
  save("s4.txt", "01\n11\n");
  save("s9.txt", "10\n00\n");
  const Study study = plan("seeds = [4, 9]\nlayers.net.files = 's{seed}.txt'");
  EXPECT_EQ(study.layers.at(1).place, (Place{"net", "base", 9, 1, 2}));
  save("s9.txt", "10\n01\n");
  EXPECT_THAT(rows_in(study.layers[1]), ElementsAre(1, 0));
}

TEST_F(PlannedData, RealLayersAreReadAgainAndMustNotChange) {
  save("rates.txt", "0.5\n1.5\n2.5\n3.5\n");
  const Study study = plan("layers.net = { files = 'rates.txt', blocks = 2, recording = true }");
  const auto values = [&](size_t part) {
    return std::get<Matrix<float>>(*study.layers.at(part).samples(context)).values;
  };
  EXPECT_THAT(values(0), ElementsAre(0.5, 1.5, 2.5, 3.5));
  EXPECT_THAT(values(2), ElementsAre(2.5, 3.5));
  save("rates.txt", "0.5\n1.5\n2.5\n4.5\n");
  EXPECT_THAT(refusal([&] { values(1); }), HasSubstr("has changed"));
}

TEST_F(PlannedData, ASubsetOfUnitsKeepsTheirNumbersAndMedians) {
  // Unit u is above its median in row u - 1 alone, each at its own scale.
  save("wide.txt", "2 10 100 1000\n1 20 100 1000\n1 10 200 1000\n1 10 100 2000\n");
  const Study study =
      plan("layers.net = { files = 'wide.txt', threshold = 'median', units = 2, blocks = 0 }");
  const Layer& layer = study.layers.at(0);
  ASSERT_EQ(layer.facts.columns, 2);
  std::vector<uint64_t> expected(4);
  for (size_t i = 0; i < 2; ++i)
    expected.at(std::stoul(layer.facts.column_names.at(i)) - 1) = 1 << i;
  EXPECT_EQ(rows_in(layer), expected);
}

}  // namespace
}  // namespace abstrata
