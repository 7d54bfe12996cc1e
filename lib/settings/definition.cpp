#include "settings/definition.h"

namespace abstrata {

Definition::Definition(std::string_view kind, int version) {
  with("task", kind).with("algorithm version", version);
}

Definition& Definition::with(const Definition& other) {
  for (const auto& [key, value] : other.values_) values_[key] = value;
  return *this;
}

Definition& Definition::set(const std::string& key, Value value) {
  values_[key] = std::move(value);
  return *this;
}

Digest Definition::digest() const {
  Digest digest;
  for (const auto& [key, value] : values_) {
    if (!value.is_implied) digest = digest.with(key).with(value.text);
  }
  return digest;
}

std::string Definition::text() const {
  // The file pads every definition to the longest, so long lists are cut. The digest has them
  // whole.
  constexpr size_t longest_value = 120;
  std::string lines;
  for (const auto& [key, value] : values_) {
    const bool whole = value.text.size() <= longest_value;
    lines += fmt::format("{}{} = {}\n", value.is_effort ? "effort " : "", key,
                         whole ? value.text : "(long) " + Digest{}.with(value.text).hex());
  }
  return lines;
}

}  // namespace abstrata
