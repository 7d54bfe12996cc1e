#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "store/layout.h"
#include "store/open_results.h"

namespace abstrata {

/// The file that an earlier run left at `path`, if any. Refuses anything else there and, unless
/// `may_discard`, results that `layout` has no place for.
std::optional<OpenResults> open_earlier_results(const std::filesystem::path& path,
                                                const ResultsLayout& layout, bool may_discard);

/// Brings the file at `path` to `layout`, keeping every sound result, and returns which tasks are
/// finished. The others are marked as waiting, also those that had failed or were damaged.
/// Throws `Stopped` after a stop signal.
std::vector<bool> prepare_results(const std::filesystem::path& path, const ResultsLayout& layout,
                                  bool may_discard);

}  // namespace abstrata
