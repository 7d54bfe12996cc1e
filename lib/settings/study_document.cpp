#include "settings/study_document.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"
#include "settings/study_file.h"

namespace abstrata {

std::vector<std::string> StudyDocument::keys_in(const KeyPath& table) const {
  std::multimap<size_t, std::string> by_position;
  for (auto next = given.upper_bound(table); next != given.end(); ++next) {
    const KeyPath& path = next->first;
    if (path.size() <= table.size() || !std::equal(table.begin(), table.end(), path.begin())) break;
    if (path.size() == table.size() + 1) by_position.emplace(next->second.position, path.back());
  }
  std::vector<std::string> keys;
  for (const auto& [position, key] : by_position) keys.push_back(key);
  return keys;
}

KeyPath operator+(KeyPath table, const std::string& key) {
  table.push_back(key);
  return table;
}

std::string dotted(const KeyPath& path) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  KeyPath written;
  for (const std::string& key : path) {
    written.push_back(!key.empty() && std::ranges::all_of(key, is_bare) ? key : quote_toml(key));
  }
  return join(written, ".");
}

}  // namespace abstrata
