#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "results/pool.h"

namespace abstrata {

/// The files that topics ask for: one for each finished entry that has the array, in a folder named
/// like its group.
struct Exports {
  using Writer = std::function<void(const std::filesystem::path&, const PooledEntry&)>;

  /// As .npy files of their names.
  void add(const auto&... arrays) { (add_npy(arrays.kind, arrays.name), ...); }
  /// The same for packed states, with a byte for each bit.
  void add_bits(const StoredArray<uint8_t>& packed);
  /// A file of any other form.
  void add_file(const auto& array, const std::string& file, const Writer& write) {
    add_where(array.kind, array.name, file, write);
  }

  const Pool& pool;
  std::map<std::string, std::function<void(const std::filesystem::path&)>> writers;

 private:
  void add_npy(const std::string& kind, const std::string& array);
  void add_where(const std::string& kind, const std::string& array, const std::string& file,
                 const Writer& write);
};

/// Writes what the topics export below `folder`. Returns the number of files.
size_t export_arrays(const Pool& pool, const std::filesystem::path& folder);

}  // namespace abstrata
