#include <fmt/ranges.h>
#include <rapidcheck.h>

#include "data/files.h"
#include "data/formats/npy.h"
#include "data/sets/coded_rows.h"
#include "h5/h5.h"

namespace abstrata {
namespace {

/// Whether the file was read in blocks. Either way it must come out as it does when read whole.
bool comes_in_blocks(const std::filesystem::path& file, const ReadingOptions& options,
                     Threshold threshold, size_t block_size) {
  const RawArray whole = read_matrix(file, options);
  std::optional<CodedRows> coded;
  const RawArray array = read_and_code(file, options, threshold, coded, block_size);
  EXPECT_EQ(array.extents, whole.extents);
  EXPECT_EQ(array.column_names, whole.column_names);
  EXPECT_EQ(array.remarks, whole.remarks);
  EXPECT_EQ(coded ? coded->checksum : array.digest(), whole.digest());
  EXPECT_TRUE(!coded || coded->bits == read_bits(file, options, threshold));
  return coded.has_value();
}

TEST(Blocks, EveryFormatGivesTheBitsAndTheChecksumOfAWholeReading) {
  EXPECT_TRUE(rc::check([](uint64_t seed, bool counts, bool drop) {
    Random random(test_key(seed));
    Matrix<uint8_t> values(200 + random.below(100), 3 + random.below(70));
    for (uint8_t& value : values.values) value = random.below(counts ? 12 : 2);
    const std::string ending = std::array{"\n", "\r\n", "\r"}[random.below(3)];
    const std::string separator = !counts && random.bernoulli(0.5) ? "" : ",";
    std::string text = "A title" + ending;
    for (size_t row = 0; row < values.rows; ++row) {
      text += fmt::format("{}{}", fmt::join(values.row(row), separator), ending);
      if (random.bernoulli(0.05)) text += (random.bernoulli(0.5) ? "# note" : separator) + ending;
    }
    const std::array files{scratch_file(text), scratch_file("", "npy"), scratch_file("", "h5")};
    write_npy(files[1], Array(values));
    h5::File::create(files[2]).write("x", Array(values));
    const ReadingOptions options{.header = false, .drop = std::vector<std::string>(drop, "2")};
    const Threshold threshold{counts ? Threshold::Kind::value : Threshold::Kind::automatic, 5};
    for (const auto& file : files) {
      RC_ASSERT(comes_in_blocks(file, options, threshold, 50 + random.below(100)));
    }
  }));
}

TEST(Blocks, AFileWhoseRowsDependOnEachOtherIsReadWhole) {
  std::string bits;
  std::string timed;
  for (int row = 0; row < 300; ++row) {
    bits += row % 3 == 0 ? "0,1,1\n" : "1,0,1\n";
    timed += fmt::format("{},{}\n", row % 2, row / 10.0);
  }
  const ReadingOptions plain{.header = false};
  const Threshold zero{Threshold::Kind::value, 0};
  EXPECT_TRUE(comes_in_blocks(scratch_file(bits), plain, {}, 100));
  EXPECT_FALSE(comes_in_blocks(scratch_file(bits + "0,7,1\n"), plain, {}, 100));
  EXPECT_FALSE(comes_in_blocks(scratch_file(bits + "0,0.5,1\n"), plain, zero, 100));
  EXPECT_FALSE(comes_in_blocks(scratch_file(bits), plain, {Threshold::Kind::median}, 100));
  EXPECT_FALSE(comes_in_blocks(scratch_file(timed), plain, zero, 100));
  EXPECT_THAT(refusal([&] {
                std::optional<CodedRows> coded;
                read_and_code(scratch_file(bits + "0,x,1\n"), plain, {}, coded, 100);
              }),
              testing::HasSubstr("line 301, column 2"));
}

}  // namespace
}  // namespace abstrata
