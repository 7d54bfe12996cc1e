#pragma once

#include <string>
#include <vector>

#include "store/open_results.h"

namespace abstrata {

/// Copies the groups, datasets, links and attributes that users have added to `from` into the file
/// that replaces it. Returns the paths at which that did not wholly succeed: a result now has the
/// name, or it refers to other objects, or it is damaged.
std::vector<std::string> carry_additions(const OpenResults& from, const h5::File& to);

}  // namespace abstrata
