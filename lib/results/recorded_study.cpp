#include "results/recorded_study.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "core/error.h"

namespace abstrata {
namespace {

std::string recorded_text(const toml::node& node) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
  std::ostringstream text;
  text << toml::toml_formatter(node);
  return text.str();
}

void record_table(const toml::table& table, const RecordedStudy::Key& path, RecordedStudy& study) {
  for (const auto& [name, node] : table) {
    RecordedStudy::Key key = path;
    key.emplace_back(name.str());
    if (const toml::table* inner = node.as_table()) {
      record_table(*inner, key, study);
    } else if (const toml::array* items = node.as_array()) {
      std::vector<std::string>& texts = study.values[key];
      for (const toml::node& item : *items) texts.push_back(recorded_text(item));
    } else {
      study.values[key] = {recorded_text(node)};
    }
  }
}

}  // namespace

RecordedStudy RecordedStudy::parse(const std::string& toml) {
  RecordedStudy study;
  try {
    record_table(toml::parse(toml), {}, study);
  } catch (const toml::parse_error& error) {
    refuse("the study recorded in the results file is damaged: {}", error.description());
  }
  return study;
}

std::vector<std::string> RecordedStudy::texts(const Key& key) const {
  const auto found = values.find(key);
  return found == values.end() ? std::vector<std::string>{} : found->second;
}

std::vector<std::string> RecordedStudy::names(const Key& key) const {
  std::vector<std::string> found;
  for (auto value = values.upper_bound(key); value != values.end(); ++value) {
    const Key& inner = value->first;
    if (std::ranges::mismatch(key, inner).in1 != key.end()) break;
    if (found.empty() || found.back() != inner[key.size()]) found.push_back(inner[key.size()]);
  }
  return found;
}

}  // namespace abstrata
