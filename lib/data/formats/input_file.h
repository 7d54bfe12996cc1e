#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "data/formats/byte_source.h"
#include "system/files.h"

namespace abstrata {

struct SourceName {
  std::filesystem::path file;
  std::string member;  ///< Without a leading slash; empty if none is named.
};

/// Splits FILE:/name, unless a file has that whole name.
SourceName split_source(const std::filesystem::path& source);

/// An opened `source`: a file or "-" for standard input, and with ":/name" one part of it.
class InputFile {
 public:
  /// Told by the content, not by the file's name.
  enum class Kind { text, matrix_market, idx, npy, npz, hdf5, matlab_5, matlab_7_3 };

  explicit InputFile(const std::filesystem::path& source);

  Kind kind() const { return kind_; }
  /// What messages call the file.
  const std::string& name() const { return name_; }
  const std::string& member() const { return source_.member; }

  /// For a format that is read once from start to end.
  ByteSource& bytes() { return bytes_; }

  /// For one that is not. What comes through a pipe is first copied to a temporary file.
  std::filesystem::path seekable_path();

 private:
  SourceName source_;
  ByteSource bytes_;
  std::string name_;
  Kind kind_;
  std::optional<TemporaryFolder> copy_;
};

}  // namespace abstrata
