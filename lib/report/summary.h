#pragma once

#include <filesystem>
#include <ostream>
#include <vector>

#include "results/pool.h"
#include "results/series.h"
#include "text/passage.h"

namespace abstrata {

/// "paper", or "paper (2 files pooled)".
std::string title_of(const Pool& pool);
/// "mnist, 60000 rows, seeds 1-10".
std::string title_of(const Series& series);

std::vector<Passage> series_tables(const Pool& pool, const Series& series);

/// Progress, failures, tables over seeds, warnings and verdicts, of the files pooled.
void print_summary(const std::vector<std::filesystem::path>& files, std::ostream& out);
void print_summary(const Pool& pool, std::ostream& out);

}  // namespace abstrata
