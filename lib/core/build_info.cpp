#include "core/build_info.h"

namespace abstrata {

std::string build_description() { return ABSTRATA_BUILD; }

}  // namespace abstrata
