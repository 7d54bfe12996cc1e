#include "settings/study_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "settings/study_document.h"
#include "system/files.h"

namespace abstrata {
namespace {

SettingValue text_value(std::string text) {
  return {.type = ValueType::text, .text = std::move(text)};
}

SettingValue to_value(const toml::node& node) {
  SettingValue value;
  if (const auto* flag = node.as_boolean()) {
    value = {.type = ValueType::flag, .flag = flag->get()};
  } else if (const auto* integer = node.as_integer()) {
    value = {.type = ValueType::number,
             .real = static_cast<double>(integer->get()),
             .integer = integer->get()};
  } else if (const auto* real = node.as_floating_point()) {
    value = {.type = ValueType::number, .real = real->get()};
    if (std::abs(value.real) < 0x1p53 && value.real == std::floor(value.real)) {
      value.integer = static_cast<int64_t>(value.real);
    }
  } else if (const auto* text = node.as_string()) {
    value = text_value(text->get());
  } else if (const auto* list = node.as_array()) {
    value.type = ValueType::list;
    for (const toml::node& item : *list) value.items.push_back(to_value(item));
  } else if (node.is_table()) {
    value.type = ValueType::table;
  }
  return value;
}

/// Enters `node` and all below it. An empty `option` means that it comes from the study file.
void enter_node(StudyDocument& document, const KeyPath& path, const toml::node& node,
                const std::string& option) {
  const toml::source_position start = node.source().begin;
  GivenSetting setting{to_value(node), option, (size_t{1} << 62) + document.given.size(), false};
  if (option.empty()) {
    setting.origin = fmt::format("{}, line {}", document.source, start.line);
    setting.position = (size_t{start.line} << 24) + start.column;
    setting.from_file = true;
  }
  if (setting.value.type == ValueType::absent) {
    refuse("{}: {} is a date or a time. Put it in quotes.", setting.origin, dotted(path));
  }
  if (const toml::table* table = node.as_table()) {
    GivenSetting& entry = document.given.try_emplace(path, setting).first->second;
    if (entry.value.type != ValueType::table) entry = setting;
    for (const auto& [key, child] : *table) {
      enter_node(document, path + std::string(key.str()), child, option);
    }
  } else {
    document.given[path] = setting;
  }
}

std::shared_ptr<StudyDocument> parse_document(StudyDocument document, const std::string& toml) {
  try {
    for (const auto& [key, node] : toml::parse(toml)) {
      enter_node(document, {std::string(key.str())}, node, "");
    }
  } catch (const toml::parse_error& error) {
    refuse("{}, line {}: this is not valid TOML: {}. (Text goes in quotes; save as UTF-8.)",
           document.source, error.source().begin.line, error.description());
  }
  return std::make_shared<StudyDocument>(std::move(document));
}

/// A table whose key "value" holds `typed`, if that is a value which a study can hold.
std::optional<toml::table> parse_value(const std::string& typed) {
  try {
    toml::table table = toml::parse("value = " + typed);
    const bool has_comment = typed.find('#') != std::string::npos && !table["value"].is_string() &&
                             !table["value"].is_array() && !table["value"].is_table();
    if (table.size() == 1 && !has_comment &&
        to_value(*table.get("value")).type != ValueType::absent) {
      return table;
    }
  } catch (const toml::parse_error&) {
    // Then it is text.
  }
  return std::nullopt;
}

/// The shell strips the quotes from ["hfm","ising"]. This puts them back.
std::string quote_bare_items(const std::string& list) {
  std::string quoted;
  std::string item;
  for (const char c : list) {
    if (c != '[' && c != ']' && c != ',') {
      if (c != ' ' || !item.empty()) item += c;
      continue;
    }
    item.erase(item.find_last_not_of(' ') + 1);
    quoted += (item.empty() || parse_value(item) ? item : quote_toml(item)) + c;
    item.clear();
  }
  return quoted + item;
}

KeyPath parse_key(const std::string& key) {
  KeyPath path;
  const toml::table root = toml::parse(key + " = 0");
  for (const toml::table* table = &root; table != nullptr && !table->empty();) {
    path.emplace_back(table->begin()->first.str());
    table = table->begin()->second.as_table();
  }
  return path;
}

void refuse_unknown_in(StudyDocument& document, const KeyPath& table) {
  for (const std::string& key : document.keys_in(table)) {
    const KeyPath path = table + key;
    if (document.read.contains(path)) {
      refuse_unknown_in(document, path);
      continue;
    }
    const std::string& origin = document.given.at(path).origin;
    const std::set<std::string>& valid = document.valid_keys[table];
    if (valid.contains(key)) {
      refuse("{}: {} has no effect with the other settings there. Remove it.", origin,
             dotted(path));
    }
    std::string advice = suggest(key, KeyPath(valid.begin(), valid.end()));
    for (const auto& [other_table, keys] : document.valid_keys) {
      if (other_table.size() > 1 || !keys.contains(key) || advice.starts_with("Did")) continue;
      advice += other_table.empty() ? " It is a key of the study itself, above the first table."
                                    : fmt::format(" It is a key of [{}].", dotted(other_table));
    }
    refuse("{}: unknown key {}. {}", origin, dotted(path), advice);
  }
}

}  // namespace

StudyFile StudyFile::read(const std::filesystem::path& path) {
  return StudyFile(parse_document({path.stem(), path, path.parent_path()}, read_file(path)));
}

StudyFile StudyFile::parse(const std::string& name, const std::string& toml) {
  return StudyFile(parse_document({name, name}, toml));
}

void StudyFile::set(const std::string& assignment) {
  const size_t equals = assignment.find('=');
  KeyPath key;
  try {
    if (equals != std::string::npos) key = parse_key(assignment.substr(0, equals));
  } catch (const toml::parse_error&) {
    // Refused below.
  }
  if (key.empty()) refuse("--set {}: expected KEY=VALUE, such as training.epochs=10.", assignment);
  set(key, assignment.substr(equals + 1), "--set " + assignment);
}

void StudyFile::set(const KeyPath& key, const std::string& toml, const std::string& origin) {
  for (auto end = key.begin() + 1; end != key.end(); ++end) {
    enter_node(*document_, {key.begin(), end}, toml::table{}, origin);
  }
  std::optional<toml::table> parsed = parse_value(toml);
  if (!parsed && toml.starts_with('[')) parsed = parse_value(quote_bare_items(toml));
  if (!parsed) parsed = toml::table{{"value", toml}};
  enter_node(*document_, key, *parsed->get("value"), origin);
}

const std::string& StudyFile::name() const { return document_->name; }

Settings StudyFile::settings() const { return {document_, {KeyPath{}}}; }

void StudyFile::refuse_unknown_keys() const { refuse_unknown_in(*document_, {}); }

std::string StudyFile::resolved() const {
  std::string toml;
  for (const auto& [table, values] : document_->resolved) {
    if (!table.empty()) toml += fmt::format("\n[{}]\n", dotted(table));
    for (const auto& [key, value] : values) toml += fmt::format("{} = {}\n", dotted({key}), value);
  }
  return toml;
}

std::string quote_toml(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      quoted += {'\\', c};
    } else if (std::iscntrl(static_cast<unsigned char>(c)) != 0) {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace abstrata
