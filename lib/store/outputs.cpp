#include "store/outputs.h"

#include <array>

namespace abstrata {

std::string_view flag_name(Flag flag) {
  constexpr std::array names{"", "undersampled", "unconverged", "unidentified"};
  return names.at(static_cast<size_t>(flag));
}

}  // namespace abstrata
