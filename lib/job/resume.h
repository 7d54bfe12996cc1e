#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "job/changes.h"
#include "store/layout.h"
#include "store/open_results.h"

namespace abstrata {

/// The file that an earlier run left, and what a study means for it.
struct EarlierResults {
  OpenResults file;
  Changes changes;
  bool discards = false;  ///< Finished results are given up.
};

/// The file at `path`, if any. Says which of its results are to be computed again or given up.
/// Refuses anything else there, a write-protected file that would have to change and, unless
/// `may_discard`, results that `layout` has no place for.
std::optional<EarlierResults> open_earlier_results(const std::filesystem::path& path,
                                                   const ResultsLayout& layout, bool may_discard);

/// Brings the file at `path` to `layout`, keeping every sound result, and returns which tasks are
/// finished. The others are marked as waiting, also those that had failed or were damaged.
/// Throws `Stopped` after a stop signal.
std::vector<bool> prepare_results(const std::filesystem::path& path, const ResultsLayout& layout,
                                  bool may_discard);

}  // namespace abstrata
