#include "h5/h5.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "system/files.h"

namespace abstrata {
namespace {

TEST(Hdf5, GivesBackArraysAndText) {
  const TemporaryFolder folder;
  Matrix<float> matrix(3, 2);
  matrix.values = {1, 2, 3, 4, 5, 6};
  const std::vector<std::string> names{"", "größe", "b"};
  h5::File created = h5::File::create(folder.path() / "a.h5");
  created.write("/deep/group/matrix", Array(matrix));
  created.write("/names", Array(names));
  created.write_text("/title", "a title");
  created.link("/names", "/other/names");
  created.close();

  const h5::File file = h5::File::open(folder.path() / "a.h5");
  EXPECT_THAT(file.dataset_names(),
              testing::ElementsAre("/deep/group/matrix", "/names", "/other/names", "/title"));
  const h5::Dataset stored = file.dataset("/deep/group/matrix");
  EXPECT_EQ(stored.read(stored.element()).matrix<float>(), matrix);
  EXPECT_THAT(stored.read(Element::int64, 1).vector<int64_t>(), testing::ElementsAre(1, 2));
  EXPECT_EQ(file.dataset("/other/names").read(Element::text).texts(), names);
  EXPECT_EQ(file.read_text("/title"), "a title");
  EXPECT_FALSE(file.has("/no/such/thing"));
}

TEST(Hdf5, RowsComeOutTheSameInPiecesOfAnySize) {
  const TemporaryFolder folder;
  const h5::File file = h5::File::create(folder.path() / "a.h5");
  const h5::Type type = h5::Type::of(Element::int64);
  std::vector<int64_t> values(size_t{5} * 3 * 4);
  std::iota(values.begin(), values.end(), 1);
  // From less than a value, through parts of a row, to more than all rows.
  for (size_t piece_bytes = 4; piece_bytes < 500; piece_bytes += 12) {
    const h5::Dataset dataset = file.add("/" + std::to_string(piece_bytes), type, {8, 3, 4});
    dataset.write_rows(2, 5, type, values.data(), piece_bytes);
    std::vector<int64_t> at_once(values.size());
    dataset.read_rows(2, 5, type, at_once.data());
    ASSERT_EQ(at_once, values) << piece_bytes;
    std::vector<int64_t> in_pieces(values.size());
    dataset.read_rows(2, 5, type, in_pieces.data(), piece_bytes);
    ASSERT_EQ(in_pieces, values) << piece_bytes;
  }
  static_assert(h5::Dataset::largest_transfer <= INT32_MAX);
}

TEST(Hdf5, UnwrittenRealsAreNotNumbers) {
  const TemporaryFolder folder;
  const h5::File file = h5::File::create(folder.path() / "a.h5");
  const Array blank = file.add("/x", {Element::float64, {2}}).read(Element::float64);
  EXPECT_TRUE(std::isnan(blank.vector<double>().at(1)));
}

TEST(Hdf5, ErrorsNameTheDataset) {
  const TemporaryFolder folder;
  const h5::File file = h5::File::create(folder.path() / "a.h5");
  EXPECT_THAT([&] { file.dataset("/absent"); },
              testing::ThrowsMessage<h5::Error>(testing::HasSubstr("/absent")));
}

}  // namespace
}  // namespace abstrata
