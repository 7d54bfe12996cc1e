#include "store/entry.h"

#include <fmt/format.h>

namespace abstrata {

std::string describe(const Entry& entry) {
  const Place& place = entry.place;
  std::string text = fmt::format("{} of {}", entry.kind, place.data);
  if (place.variant != "base") text += ", variant " + place.variant;
  if (place.seed != 0) text += fmt::format(", seed {}", place.seed);
  if (place.layer != 0) text += fmt::format(", layer {}", place.layer);
  return text;
}

}  // namespace abstrata
