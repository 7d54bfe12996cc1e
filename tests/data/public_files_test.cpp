#include "data/files.h"
#include "data/sets/source.h"
#include "data/spikes/spikes.h"

namespace abstrata {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<size_t> size_and_ones(const BitMatrix& bits) {
  return {bits.rows(), bits.columns(), count_ones(bits.words())};
}

// The expected numbers are from NumPy, pandas and h5py.

TEST(PublicFiles, MnistHasItsKnownSizeAndLabels) {
  REQUIRE_TEST_DATA();
  EXPECT_THAT(size_and_ones(read_bits(test_data("mnist/t10k-images-idx3-ubyte.gz"))),
              ElementsAre(10000, 784, 1052359));
  const auto labels = whole_numbers(read_array(test_data("mnist/t10k-labels-idx1-ubyte.gz")));
  EXPECT_THAT(std::vector(labels.begin(), labels.begin() + 5), ElementsAre(7, 2, 1, 0, 4));
}

TEST(PublicFiles, EmnistStandsUpright) {
  REQUIRE_TEST_DATA();
  const Source source =
      load_source({known_set_files(*find_known_set("emnist-letters"), test_data("")).test});
  // The letter l is a tall stroke, so the middle column has more ink than the middle line.
  double in_column = 0;
  double in_line = 0;
  std::vector<double> image(784);
  for (size_t row = 0; row < source.train.labels.size(); ++row) {
    if (source.train.labels[row] != 12) continue;
    source.train.array.copy_row(row, image);
    for (size_t i = 0; i < 28; ++i) {
      in_column += image[28 * i + 14];
      in_line += image[28 * 14 + i];
    }
  }
  EXPECT_GT(in_column, 2 * in_line);
}

TEST(PublicFiles, VotesAnswersAndSpikesAreBits) {
  REQUIRE_TEST_DATA();
  EXPECT_THAT(size_and_ones(read_bits(test_data("binary/SCOTUS_n9_N895_Data.dat"))),
              ElementsAre(895, 9, 4433));
  EXPECT_THAT(size_and_ones(read_bits(test_data("binary/Big5-IPC1_VS3_N5e4.dat"))),
              ElementsAre(50000, 50, 1375547));
  EXPECT_THAT(size_and_ones(read_bits(test_data("binary/example15.mat"))),
              ElementsAre(40000, 15, 68530));
}

TEST(PublicFiles, TheRetinaIsARasterOfRepeatsCellsAndBins) {
  REQUIRE_TEST_DATA();
  EXPECT_THAT(
      size_and_ones(read_bits(test_data("recordings/bint_fishmovie32_100.mat"), {.unit_axis = 2})),
      ElementsAre(283041, 160, 1622436));
}

TEST(PublicFiles, AnNwbFileAndAPhyFolderKnowTheirUnitOfTime) {
  REQUIRE_TEST_DATA();
  const std::string nwb = test_data("recordings/A8604-211122.nwb");
  const Spikes units = read_spikes(nwb);
  EXPECT_THAT(units.cell_names(), ElementsAre("6", "191", "206"));
  EXPECT_EQ(units.times.size(), 21354);
  EXPECT_EQ(std::ranges::count(units.cells, 0), 11020);
  EXPECT_NEAR(read_intervals(nwb + ":/epochs/wake").intervals.at(0).end, 1087.5289, 1e-9);
  EXPECT_EQ(read_spikes(test_data("recordings/phy-template")).time_unit, 1 / 25000.0);
}

TEST(PublicFiles, SpikeCountsNeedAThreshold) {
  REQUIRE_TEST_DATA();
  const auto path = test_data("recordings/201222_beh_binned.csv");
  EXPECT_THAT(refusal([&] { read_bits(path); }), HasSubstr("line 2, column '9' holds 7"));
  EXPECT_THAT(size_and_ones(read_bits(path, {.drop = {"correct"}}, {Threshold::Kind::value, 0})),
              ElementsAre(2202, 31, 20164));
}

TEST(PublicFiles, NumpyFilesOfOtherWritersAreReadOrRefused) {
  REQUIRE_TEST_DATA();
  const auto rows = [](const std::string& name) {
    return rows_of(read_matrix(test_data("npy/" + name), {SampleAxis::rows}));
  };
  EXPECT_THAT(rows("example_bool_standard.npy")[1],
              ElementsAre(1, 0, 1, 1, 0, 1, 0, 1, 1, 0, 1, 0));
  EXPECT_THAT(rows("example_f64_big_endian_fortran.npy")[1],
              ElementsAre(12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23));
  EXPECT_THAT(rows("compressed.npz:/ints"),
              ElementsAre(ElementsAre(1), ElementsAre(2), ElementsAre(3), ElementsAre(4)));
  EXPECT_EQ(rows("matlab_sine_uint8.npy").size(), 10000);
  EXPECT_THAT(refusal([&] { rows("example_c64_little_endian_standard.npy"); }),
              HasSubstr("complex"));
  EXPECT_THAT(refusal([&] { rows("structured.npy"); }), HasSubstr("structured"));
}

}  // namespace
}  // namespace abstrata
