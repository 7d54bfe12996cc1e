#include "store/layout.h"

#include <gtest/gtest.h>

#include "store/locking/lock.h"
#include "store/results.h"
#include "support/inputs.h"
#include "system/files.h"

namespace abstrata {
namespace {

using testing::HasSubstr;

const Capacity& sample_capacity() {
  static const Capacity capacity{
      2, {{"names", {Element::text, {3, 8}}}, {"values", {Element::float64, {1000, 2}}}}};
  return capacity;
}

ResultsLayout sample_layout(size_t tasks) {
  ResultsLayout layout;
  for (size_t task = 0; task < tasks; ++task) {
    const std::string group = fmt::format("/things/{}", task);
    layout.add({test_key(task), "a = 1\n"}, group, sample_capacity());
    layout.index.entries.push_back({"thing", {"data"}, group, task});
  }
  return layout;
}

TEST(ResultsLayout, ANewFileListsItsTasksAsWaitingAndIsAsLargeAsForetold) {
  const TemporaryFolder folder;
  const ResultsLayout layout = sample_layout(200);
  lay_out(folder.path() / "r.h5", layout);
  const Results results(folder.path() / "r.h5");
  ASSERT_EQ(results.entries().size(), 200U);
  EXPECT_FALSE(results.done(results.entries()[7]));
  EXPECT_EQ(results.tasks()[7].digest, test_key(7));
  EXPECT_THAT(refusal([&] { results.scalars(7); }), HasSubstr("not finished"));
  EXPECT_NEAR(std::filesystem::file_size(results.path()) / file_bytes(layout), 1, 0.1);
}

TEST(ResultsLayout, AFileTooLargeForTheDiskIsRefusedAndLeavesNothing) {
  const TemporaryFolder folder;
  ResultsLayout layout;
  layout.add({}, "/huge", {0, {{"values", {Element::uint8, {size_t{1} << 60}}}}});
  EXPECT_THAT(refusal([&] { lay_out(folder.path() / "r.h5", layout); }), HasSubstr("free"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(TaskData, ShortArraysAndNarrowTextComeBackAsWritten) {
  const TemporaryFolder folder;
  const h5::File file = h5::File::create(folder.path() / "r.h5");
  const TaskLocation location{"/thing", {"names", "values"}};
  const TaskData data(file, location);
  data.add(sample_capacity());
  const std::vector<std::string> names{"a", "bc"};
  const Matrix<double> values(4, 2, 1.5);
  Record record;
  data.write({{{"q", 1, 0.5, Flag::unconverged, "item"}},
              {{"names", Array(names)}, {"values", Array(values)}}},
             sample_capacity(), record);
  const Outputs read = data.outputs(record).value();
  EXPECT_EQ(read.arrays.at("names").texts(), names);
  EXPECT_EQ(read.arrays.at("values").matrix<double>(), values);
  EXPECT_THAT(read.scalars,
              testing::ElementsAre(testing::FieldsAre("q", 1, 0.5, Flag::unconverged, "item")));
  EXPECT_THROW(
      data.write({{}, {{"values", Array(Matrix<double>(4, 3))}}}, sample_capacity(), record),
      std::runtime_error);
}

TEST(Record, AnyChangedByteOrAnotherTasksDigestMakesItVoid) {
  Record record{test_key(1), 1};
  record.seal();
  EXPECT_TRUE(record.intact(test_key(1)));
  EXPECT_FALSE(record.intact(test_key(2)));
  for (size_t byte = 0; byte < sizeof record; ++byte) {
    Record torn = record;
    std::as_writable_bytes(std::span(&torn, 1))[byte] ^= std::byte{1};
    ASSERT_FALSE(torn.intact(test_key(1))) << byte;
  }
}

TEST(Record, LongTextIsCutBetweenCharacters) {
  std::array<char, 4> field{};
  set_text(field, "abcé");
  EXPECT_EQ(text_of(field), "abc");
}

TEST(ResultsLock, LastsUntilItsLastHolderLeavesAndLeavesNoFile) {
  const TemporaryFolder folder;
  const std::filesystem::path results = folder.path() / "r.h5";
  std::optional<ResultsLock> first(std::in_place, results, ResultsLock::Role::first);
  std::optional<ResultsLock> second(std::in_place, results, ResultsLock::Role::joining);
  first.reset();
  EXPECT_TRUE(is_locked(results));
  second.reset();
  EXPECT_FALSE(is_locked(results));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace abstrata
