#pragma once

#include <filesystem>
#include <ostream>
#include <vector>

#include "report/pool.h"

namespace abstrata {

/// Progress, failures, tables over seeds, warnings and verdicts, of the files pooled.
void print_summary(const std::vector<std::filesystem::path>& files, std::ostream& out);
void print_summary(const Pool& pool, std::ostream& out);

}  // namespace abstrata
