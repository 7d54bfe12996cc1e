#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "data/reader.h"
#include "support/inputs.h"
#include "system/files.h"

namespace abstrata {

/// A file with this content, which lasts until the next call with the same name.
inline std::filesystem::path scratch_file(const std::string& content,
                                          const std::string& name = "data") {
  static const TemporaryFolder folder;
  std::filesystem::remove(folder.path() / name);  // Overwriting would wait for the disk.
  std::ofstream(folder.path() / name, std::ios::binary) << content;
  return folder.path() / name;
}

inline std::vector<std::vector<double>> rows_of(const RawArray& array) {
  std::vector rows(array.rows(), std::vector<double>(array.columns()));
  for (size_t row = 0; row < rows.size(); ++row) array.copy_row(row, rows[row]);
  return rows;
}

}  // namespace abstrata
