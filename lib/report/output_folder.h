#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace abstrata {

/// Makes `folder` ready for the files `names`, which are relative to it, and adds them to the list
/// that it keeps there. Refuses, with nothing changed, if one exists and is not on that list.
void claim_output_files(const std::filesystem::path& folder, const std::vector<std::string>& names);

}  // namespace abstrata
