#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace abstrata {

/// The path that stands for it.
constexpr const char* standard_input = "-";

/// Bytes read once from start to end: a file, unzipped on the way, or a member of an archive.
class ByteSource {
 public:
  /// Stores some bytes and returns how many, which is 0 only at the end.
  using Pull = std::function<size_t(std::span<char>)>;

  /// `size_hint` only saves reallocations.
  ByteSource(std::string name, Pull pull, size_t size_hint = 0)
      : name_(std::move(name)), pull_(std::move(pull)), size_hint_(size_hint) {}

  /// Opens a file, gzipped or not. Messages call it by its path, unless it is given a `name`.
  static ByteSource open(const std::filesystem::path& path, std::string name = "");

  /// What messages call it.
  const std::string& name() const { return name_; }

  /// The next `size` bytes, or all that are left, without consuming them.
  std::string_view peek(size_t size);

  /// Fills `buffer` unless the bytes end first, and returns how many were stored.
  size_t read(std::span<char> buffer);

  /// The next `size` bytes, which belong to a header. Refuses a source that ends first.
  std::string header(size_t size);

  std::string rest();

 private:
  std::string name_;
  Pull pull_;
  size_t size_hint_;
  std::string peeked_;
};

}  // namespace abstrata
