#pragma once

#include <optional>
#include <string>

#include "store/index.h"

namespace abstrata {

/// Finished results that a changed study has no place for.
struct Loss {
  size_t tasks = 0;
  double seconds = 0;  ///< That they took.
  std::string cause;   ///< The first differing key, in a sentence.
};

std::optional<Loss> find_loss(const Index& stored, const Index& planned);

}  // namespace abstrata
