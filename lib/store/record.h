#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/digest.h"
#include "h5/h5.h"
#include "store/entry.h"

namespace abstrata {

/// Network file systems write whole pages, so no two tasks may share one.
constexpr size_t page_bytes = 4096;

/// What makes a task count as finished. It is written only once the task's data is on the disk.
struct Record {
  /// Part 0 is the scalars; the arrays follow.
  static constexpr size_t most_parts = 128;

  Digest digest;
  uint64_t state = 0;  ///< A `TaskState`.
  double seconds = 0;
  std::array<uint64_t, most_parts> rows{};
  std::array<uint64_t, most_parts> checksums{};
  std::array<char, 96> build{};
  std::array<char, 1912> message{};
  uint64_t own_checksum = 0;

  /// Sets the record's own checksum.
  void seal();
  bool blank() const;
  /// Whether it was sealed for the task with this digest, and has not been torn or damaged since.
  bool intact(Digest task) const;
};
static_assert(sizeof(Record) == page_bytes);

uint64_t checksum_of(std::span<const std::byte> bytes);

/// Fills a fixed field, cutting text that is too long between two characters.
void set_text(std::span<char> field, std::string_view text);
std::string text_of(std::span<const char> field);

/// The table with one record for each task.
class RecordTable {
 public:
  static void add_to(const h5::File& file, size_t tasks);
  explicit RecordTable(const h5::File& file);

  Record read(size_t task) const;
  void write(size_t task, const Record& record) const;

 private:
  h5::Dataset dataset_;
  h5::Type type_;
};

}  // namespace abstrata
