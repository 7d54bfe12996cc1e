#include "quantities/controls.h"

#include <algorithm>

namespace abstrata {

VariantName VariantName::parse(std::string_view text) {
  const size_t arrow = text.find('>');
  if (arrow == text.npos) return {std::string(text)};
  const auto name = std::ranges::find(control_names, text.substr(arrow + 1));
  return {std::string(text.substr(0, arrow)), static_cast<Control>(name - control_names.begin())};
}

std::string VariantName::text() const {
  return control ? variant + '>' + control_names.at(static_cast<size_t>(*control)) : variant;
}

}  // namespace abstrata
