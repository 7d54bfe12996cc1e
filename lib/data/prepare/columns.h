#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/reader.h"

namespace abstrata {

/// The positions, in the file's order, of the columns that `layout` keeps among `count`. `names`
/// may be empty. A number is a position only where no name is a number.
std::vector<size_t> choose_columns(size_t count, std::span<const std::string> names,
                                   const Layout& layout, const std::string& origin);

}  // namespace abstrata
