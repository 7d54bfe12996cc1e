#pragma once

#include <filesystem>
#include <ostream>
#include <vector>

namespace abstrata {

/// Shows progress bars until the study is done or no job has or awaits its files. On a terminal
/// they are redrawn in place; elsewhere they are printed again when they change.
void watch_progress(const std::vector<std::filesystem::path>& files, bool is_terminal,
                    std::ostream& out);

}  // namespace abstrata
