#pragma once

#include <span>
#include <vector>

#include "results/pool.h"
#include "results/series.h"
#include "text/passage.h"

namespace abstrata {

/// What was found, in a screen: the topics' answers, and the headline quantities of all the series
/// side by side. Controls are left out.
std::vector<Passage> overview(const Pool& pool, std::span<const Series> all);

/// What the topics have to say of several series together.
std::vector<Passage> comparisons(const Pool& pool, std::span<const Series> all);

}  // namespace abstrata
