#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/array.h"

/// Owning handles over HDF5. Any thread may call them. Failures throw `h5::Error`.
namespace abstrata::h5 {

class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, int system_error = 0)
      : std::runtime_error(message), system_error_(system_error) {}

  /// The `errno` behind it, or 0.
  int system_error() const { return system_error_; }

 private:
  int system_error_;
};

class Handle {
 public:
  explicit Handle(int64_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  ~Handle();

  int64_t id() const { return id_; }
  int64_t release() { return std::exchange(id_, -1); }

 private:
  int64_t id_;
};

/// How values lie in memory. HDF5 converts to and from what a file holds.
class Type : public Handle {
 public:
  /// For text, strings of `text_bytes` bytes of UTF-8, padded with 0.
  static Type of(Element element, size_t text_bytes = 1);
  static Type unsigned64();
  static Type list(const Type& item, size_t count);
  static Type compound(size_t bytes);
  void add_field(const std::string& name, size_t offset, const Type& type);

 private:
  using Handle::Handle;
};

class Dataset : public Handle {
 public:
  /// Booleans are the enumeration that h5py writes. `other` is anything else, such as compounds.
  enum class Kind { boolean, integer, real, text, other };

  const std::string& name() const { return name_; }
  Kind kind() const;
  size_t element_bytes() const;
  /// Empty for a single value.
  std::vector<size_t> extents() const;
  /// The value of a fixed-length text attribute, if there is one of that name.
  std::optional<std::string> text_attribute(const std::string& name) const;

  /// HDF5 1.10 cannot pass 2 GiB to MPI-IO at once.
  static constexpr size_t largest_transfer = size_t{1} << 30;

  /// Transfer `count` steps of the first axis, from step `first` on, in pieces of `piece_bytes`.
  void read_rows(size_t first, size_t count, const Type& type, void* values,
                 size_t piece_bytes = largest_transfer) const;
  void write_rows(size_t first, size_t count, const Type& type, const void* values,
                  size_t piece_bytes = largest_transfer) const;

  /// The first `rows` steps of the first axis (by default all), converted to `element`.
  Array read(Element element, std::optional<size_t> rows = {}) const;
  /// The element that holds the stored values best.
  Element element() const;

 private:
  friend class File;
  Dataset(int64_t id, std::string name) : Handle(id), name_(std::move(name)) {}

  std::string name_;
};

class File : public Handle {
 public:
  /// Read-only and without HDF5's locks, so that it works while a job writes the file.
  static File open(const std::filesystem::path& path);
  /// A new file whose objects each start at a multiple of `alignment` bytes.
  static File create(const std::filesystem::path& path, size_t alignment = 1);
  /// Opens such a file again, to add more.
  static File extend(const std::filesystem::path& path, size_t alignment);
  /// For independent transfers through MPI-IO. Opening and closing are collective over all ranks.
  static File open_on_all_ranks(const std::filesystem::path& path);

  /// Unlike the destructor, reports a failure to write.
  void close();

  bool has(const std::string& name) const;
  /// The paths of all datasets, in alphabetical order.
  std::vector<std::string> dataset_names() const;
  Dataset dataset(const std::string& name) const;

  /// A contiguous dataset whose space is allocated now, and set to `fill` if that is given. Groups
  /// on its path are made as needed.
  Dataset add(const std::string& name, const Type& type, const std::vector<size_t>& extents,
              const void* fill = nullptr) const;
  /// A dataset of that shape, in which reals are NaN until written.
  Dataset add(const std::string& name, const ArrayShape& shape) const;
  void write(const std::string& name, const Array& array) const;
  /// A dataset with no axes that holds one string.
  void write_text(const std::string& name, const std::string& text) const;
  std::string read_text(const std::string& name) const;
  /// Gives the object `target` a second name.
  void link(const std::string& target, const std::string& name) const;

 private:
  using Handle::Handle;
};

/// The memory type of one element of such an array.
Type type_of(const ArrayShape& shape);

}  // namespace abstrata::h5
