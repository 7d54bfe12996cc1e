#pragma once

#include <string>
#include <vector>

#include "core/samples.h"

namespace abstrata {

/// What one rank has read for all of them.
struct SharedInput {
  std::string name;
  std::vector<std::byte> facts;  ///< An `Archive` that only its planner understands.
  std::vector<Samples> matrices;
};

}  // namespace abstrata
