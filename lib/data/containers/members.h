#pragma once

#include <string>
#include <vector>

#include "data/formats/input_file.h"

namespace abstrata {

/// An array in a file of several.
struct Member {
  std::string name;             ///< Without a leading slash.
  std::vector<size_t> extents;  ///< Empty if they are not known.
  std::string problem;          ///< Why it cannot be read, and the remedy, if so.
};

/// The position of the member that `input` names, or else of the only one that is or could be a
/// matrix. One that cannot be read counts too, so that no other is ever taken in its place.
size_t choose_member(const InputFile& input, const std::vector<Member>& members);

}  // namespace abstrata
