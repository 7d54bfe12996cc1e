#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "data/formats/byte_source.h"

namespace abstrata {

/// Visits each file in a zip archive. One that `visit` does not read is not unzipped.
void for_each_zip_member(
    const std::filesystem::path& path,
    const std::function<void(const std::string& name, ByteSource::Pull)>& visit);

}  // namespace abstrata
