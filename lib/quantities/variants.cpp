#include "quantities/variants.h"

#include <charconv>
#include <sstream>

namespace abstrata {

TrainingName TrainingName::parse(std::string_view text) {
  TrainingName name;
  if (const size_t at = text.rfind('@'); at != text.npos) {
    int64_t epoch = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + at + 1, end, epoch);
    if (stop == end && error == std::errc{}) {
      name.epoch = epoch;
      text = text.substr(0, at);
    }
  }
  const size_t colon = text.rfind(':', text.rfind('='));
  if (colon != text.npos && text.find('=', colon) != text.npos) {
    std::istringstream pairs{std::string(text.substr(colon + 1))};
    for (std::string key, value; std::getline(std::getline(pairs, key, '='), value, ',');) {
      name.point.emplace_back(key, value);
    }
    text = text.substr(0, colon);
  }
  name.variant = text;
  return name;
}

std::string TrainingName::text() const {
  std::string name = variant;
  for (size_t i = 0; i < point.size(); ++i) {
    name += (i == 0 ? ':' : ',') + point[i].first + '=' + point[i].second;
  }
  return epoch ? name + '@' + std::to_string(*epoch) : name;
}

}  // namespace abstrata
