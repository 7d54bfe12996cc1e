#pragma once

#include "store/entry.h"

namespace abstrata {

/// The digest that this release would give a stored task. Match tasks of different files by this.
Digest current_digest(const StoredTask& task);

}  // namespace abstrata
