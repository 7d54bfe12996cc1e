#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace abstrata {

/// A public data set that goes by its name.
struct KnownSet {
  struct File {
    std::string name;  ///< The official one, without ".gz".
    std::string md5;   ///< Of the official download; empty if that is an archive.
  };

  std::string name;
  /// Training images, training labels, test images, test labels.
  std::array<File, 4> files;
  std::string address;  ///< Of the folder that has the downloads.
  /// A zip archive that holds the gzipped files, where they are not offered one by one.
  std::optional<File> archive;
};

std::span<const KnownSet> known_sets();
std::vector<std::string> known_set_names();

/// Null if there is none of that name.
const KnownSet* find_known_set(std::string_view name);

/// The file, gzipped or not, if `folder` has it.
std::optional<std::filesystem::path> find_known_file(const std::filesystem::path& folder,
                                                     const KnownSet::File& file);

/// The folder that has the set's training images: `data_directory`/NAME, else Debian's. If neither
/// does, the refusal gives the command that fetches it.
std::filesystem::path locate_known_set(const KnownSet& set,
                                       const std::filesystem::path& data_directory);

}  // namespace abstrata
