#pragma once

#include <filesystem>
#include <ostream>
#include <string>

#include "data/fetch/known_sets.h"

namespace abstrata {

/// Downloads into `data_directory`/NAME those files of `set` that are not there. A file appears
/// only once it is whole and its checksum is right. A `mirror` is an address with a folder for each
/// set, as a data directory has; empty means the official address.
void fetch_set(const KnownSet& set, const std::filesystem::path& data_directory,
               const std::string& mirror, std::ostream& progress);

}  // namespace abstrata
