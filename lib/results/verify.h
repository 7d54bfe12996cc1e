#pragma once

#include <filesystem>
#include <ostream>

namespace abstrata {

/// Checks every checksum of a results file and reports on it. Returns whether all are right.
bool verify_results(const std::filesystem::path& file, std::ostream& out);

}  // namespace abstrata
