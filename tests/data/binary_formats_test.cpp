#include <rapidcheck.h>

#include "data/files.h"
#include "data/formats/npy.h"
#include "h5/h5.h"

namespace abstrata {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string npy_bytes(const std::string& type, const std::string& shape, const std::string& values,
                      const std::string& column_major = "False") {
  const std::string header = fmt::format(
      "{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, column_major, shape);
  return "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header + values;
}

RawArray array_in(const std::string& bytes) { return read_array(scratch_file(bytes)); }

std::string binary_refusal(const std::string& bytes) {
  return refusal([&] { read_bits(scratch_file(bytes)); });
}

const std::string idx_header = "\0\0\x08\x03\0\0\0\x02\0\0\0\x01\0\0\0\x03"s;

TEST(Idx, PixelsAreOneFrom128Up) {
  const BitMatrix bits = read_bits(scratch_file(idx_header + "\x00\x7F\x80\xFF\x01\xC8"s));
  EXPECT_THAT(bits.words(), ElementsAre(4, 5));
}

TEST(Idx, ImagesOfBitsStayBitsAndDimOnesAreRefused) {
  EXPECT_THAT(read_bits(scratch_file(idx_header + "\0\1\0\1\1\0"s)).words(), ElementsAre(2, 3));
  EXPECT_THAT(binary_refusal(idx_header + "\0\1\0\1\x10\0"s), HasSubstr("no pixel above 16"));
}

TEST(Idx, WideNumbersAreBigEndian) {
  EXPECT_THAT(whole_numbers(array_in("\0\0\x0B\x01\0\0\0\x02\x01\x02\xFF\xFE"s)),
              ElementsAre(258, -2));
}

TEST(BinaryFiles, ThoseThatDisagreeWithTheirHeaderAreRefused) {
  EXPECT_THAT(binary_refusal(idx_header + "abcd"), HasSubstr("ends after 4 of its 6 values"));
  EXPECT_THAT(binary_refusal(idx_header + "abcdefg"), HasSubstr("goes on after the 6 values"));
  EXPECT_THAT(binary_refusal(idx_header.substr(0, 9)), HasSubstr("cut off inside its header"));
  EXPECT_THAT(binary_refusal(npy_bytes("|u1", "0, 5", "")), HasSubstr("is empty"));
  EXPECT_THAT(binary_refusal(npy_bytes("<f8", "1099511627776, 10", "")),
              HasSubstr("needs about 176 TB"));
  EXPECT_THAT(binary_refusal(npy_bytes("|u1", "4294967296, 4294967296", "")),
              HasSubstr("needs about"));
  EXPECT_THAT(binary_refusal(npy_bytes("|O", "2,", "")), HasSubstr("pickled"));
  EXPECT_THAT(binary_refusal("MATLAB 5.0 MAT-file, Platform"),
              HasSubstr("cut off inside its header"));
}

TEST(Gzip, ACutOffOrChangedStreamIsRefused) {
  // "0,1\n1,0\n" in one stored block.
  std::string zipped =
      "\x1F\x8B\x08\0\0\0\0\0\0\x03\x01\x08\0\xF7\xFF"
      "0,1\n1,0\n"
      "\xF8\xEC\x37\x2B\x08\0\0\0"s;
  EXPECT_THAT(read_bits(scratch_file(zipped)).words(), ElementsAre(2, 1));
  EXPECT_THAT(binary_refusal(zipped.substr(0, zipped.size() - 3)), HasSubstr("is cut off"));
  zipped[15] = '1';
  EXPECT_THAT(binary_refusal(zipped), HasSubstr("is damaged"));
}

TEST(Npy, HalfFloatsWidenExactly) {
  const RawArray array =
      array_in(npy_bytes(">f2", "5,", "\x3C\x00\xC0\x00\x00\x01\x7B\xFF\x7C\x00"s));
  EXPECT_THAT(real_numbers(array), ElementsAre(1, -2, 0x1p-24, 65504, INFINITY));
}

TEST(Npy, LargeIntegersStayExact) {
  EXPECT_THAT(whole_numbers(array_in(npy_bytes(">u8", "1,", "\x40\0\0\0\0\0\0\x01"s))),
              ElementsAre((int64_t{1} << 62) + 1));
  EXPECT_THAT(
      refusal([] { whole_numbers(array_in(npy_bytes(">u8", "1,", "\x80\0\0\0\0\0\0\0"s))); }),
      HasSubstr("row 1, column 1"));
}

TEST(Npy, ColumnMajorOrderReadsLikeRowMajor) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(test_key(seed));
    const size_t rows = 1 + random.below(150);
    const size_t height = 1 + random.below(20);
    const size_t width = 1 + random.below(8);
    std::string by_row(rows * height * width, 0);
    std::string by_column = by_row;
    for (size_t i = 0; i < by_row.size(); ++i) {
      by_row[i] = static_cast<char>(random.bits());
      by_column[(i % width * height + i / width % height) * rows + i / width / height] = by_row[i];
    }
    const std::string shape = fmt::format("{}, {}, {}", rows, height, width);
    RC_ASSERT(array_in(npy_bytes("|i1", shape, by_row)).digest() ==
              array_in(npy_bytes("|i1", shape, by_column, "True")).digest());
  }));
}

TEST(Rasters, TrialsFollowEachOtherWhicheverAxisHoldsWhat) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(test_key(seed));
    // Trials, bins and units, and the axis at which each is saved.
    const std::array<size_t, 3> sizes{2 + random.below(3), 2 + random.below(3),
                                      2 + random.below(3)};
    std::array<size_t, 3> axes{0, 1, 2};
    for (size_t i = random.below(6); i > 0; --i) std::ranges::next_permutation(axes);
    std::array<size_t, 3> shape{};
    for (size_t i = 0; i < 3; ++i) shape[axes[i]] = sizes[i];
    std::string values(sizes[0] * sizes[1] * sizes[2], 0);
    std::vector<int64_t> expected;
    for (size_t i = 0; i < values.size(); ++i) {
      std::array<size_t, 3> at{};
      at[axes[0]] = i / sizes[2] / sizes[1];
      at[axes[1]] = i / sizes[2] % sizes[1];
      at[axes[2]] = i % sizes[2];
      expected.push_back(static_cast<int64_t>(random.below(100)));
      values[(at[0] * shape[1] + at[1]) * shape[2] + at[2]] = static_cast<char>(expected.back());
    }
    const RawArray array =
        read_matrix(scratch_file(npy_bytes(
                        "|u1", fmt::format("{}, {}, {}", shape[0], shape[1], shape[2]), values)),
                    {.unit_axis = axes[2] + 1, .time_axis = sizes[1] > sizes[0] ? 0 : axes[1] + 1});
    RC_ASSERT(array.columns() == sizes[2] && whole_numbers(array) == expected);
  }));
}

TEST(Rasters, OneThatCouldLieSeveralWaysIsRefusedAndAStackOfImagesIsNot) {
  const std::string zeros(600, 0);
  EXPECT_THAT(binary_refusal(npy_bytes("|u1", "3, 2, 100", zeros)),
              testing::AllOf(HasSubstr("--unit-axis"), HasSubstr("--samples")));
  EXPECT_EQ(read_matrix(scratch_file(npy_bytes("|u1", "6, 10, 10", zeros))).rows(), 6);
  const auto path = scratch_file(npy_bytes("|u1", "100, 3, 2", zeros));
  EXPECT_EQ(read_matrix(path).rows(), 100);
  EXPECT_THAT(refusal([&] { read_matrix(path, {.unit_axis = 4}); }), HasSubstr("from 1 to 3"));
}

TEST(Npy, WhatIsWrittenComesBack) {
  EXPECT_TRUE(rc::check([](const std::vector<int64_t>& values) {
    RC_PRE(!values.empty());
    const auto path = scratch_file("");
    write_npy(path, Array(values));
    RC_ASSERT(whole_numbers(read_array(path)) == values);
    RC_ASSERT((std::filesystem::file_size(path) - 8 * values.size()) % 64 == 0U);
  }));
}

TEST(Npy, NanIsRefusedWithItsPlace) {
  const auto path = scratch_file("");
  write_npy(path, Array(std::span<const float>(std::vector<float>{0, 1, 1, NAN}), {2, 2}));
  EXPECT_THAT(refusal([&] { read_bits(path); }), HasSubstr("row 2, column 2 holds NaN"));
}

TEST(Hdf5, TheOnlyMatrixNeedsNoName) {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "arrays.h5";
  const auto save = [&](const std::vector<std::string>& matrices) {
    const h5::File file = h5::File::create(path);
    file.write("labels", Array(std::vector<int64_t>{4, 5, 6}));
    for (const std::string& name : matrices)
      file.write(name, Array(Matrix<float>(3, 2, name.size())));
  };
  save({"run/x"});
  EXPECT_THAT(rows_of(read_matrix(path)), testing::Each(ElementsAre(5, 5)));
  EXPECT_THAT(whole_numbers(read_array(path + ":/labels")), ElementsAre(4, 5, 6));
  save({"run/x", "y"});
  EXPECT_THAT(refusal([&] { read_matrix(path); }),
              HasSubstr("/run/x (3 x 2), /y (3 x 2), /labels (3). Name one"));
  EXPECT_THAT(rows_of(read_matrix(path + ":y")), testing::Each(ElementsAre(1, 1)));
  std::filesystem::resize_file(path, 900);
  EXPECT_THAT(refusal([&] { read_matrix(path); }), HasSubstr("cannot be read as HDF5"));
}

TEST(Readers, AMutatedFileIsReadOrRefused) {
  const std::vector<std::string> originals{idx_header + "abcdef",
                                           npy_bytes("<f2", "3, 2", "abcdefghijkl", "True"),
                                           "Title\n,\"a\",b\n0,1,0.5\n1,0,-2 # x\n2,True,3\n",
                                           "0110\r\n1010\r\n0001\r\n1111\r\n", "1,5\t2\n3\t4,25\n"};
  Random random(test_key(1));
  size_t refused = 0;
  constexpr size_t trials = 3000;
  for (size_t trial = 0; trial < trials; ++trial) {
    std::string bytes = originals[trial % originals.size()];
    const std::string piece = bytes.substr(random.below(bytes.size()), random.below(4));
    bytes.replace(random.below(bytes.size()), random.below(4), piece);
    refused += binary_refusal(bytes) == "(not refused)" ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, trials);
}

}  // namespace
}  // namespace abstrata
