#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/array/reading_options.h"

namespace abstrata {

/// The positions, in the file's order, of the columns that `options` keeps among `count`. `names`
/// may be empty. A number is a position only where no name is a number.
std::vector<size_t> choose_columns(size_t count, std::span<const std::string> names,
                                   const ReadingOptions& options, const std::string& origin);

}  // namespace abstrata
