#pragma once

#include <vector>

#include "store/results.h"

namespace abstrata {

/// The stored layers from 1 up to `top`. Below a layer at a chosen epoch, they are the finished
/// ones that it was trained on.
std::vector<Entry> stack_up_to(const Results& results, const Entry& top);

}  // namespace abstrata
