#pragma once

#include <ostream>
#include <vector>

#include "report/series_text.h"
#include "verdicts/verdict.h"

namespace abstrata {

/// "paper", or "paper (2 files pooled)".
std::string title_of(const Pool& pool);

/// Every quantity of a series.
std::vector<Passage> series_tables(const Pool& pool, const Series& series);

/// Without the claims about depth on a single layer.
std::vector<Verdict> askable_verdicts(const Pool& pool, const Measurements& measurements);

/// Progress, failures, verdicts, tables over seeds and warnings.
void print_summary(const Pool& pool, Detail detail, std::ostream& out);

}  // namespace abstrata
