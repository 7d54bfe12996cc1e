#pragma once

#include <filesystem>

#include "results/pool.h"

namespace abstrata {

/// Writes the page, and each figure as PDF, SVG and CSV, into `folder`. Returns the page's path.
std::filesystem::path write_report(const Pool& pool, const std::filesystem::path& folder);

}  // namespace abstrata
