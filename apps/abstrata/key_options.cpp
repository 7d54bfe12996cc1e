#include "abstrata/key_options.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "data/text/cells.h"

namespace abstrata {
namespace {

std::string option_name(const Key& key) {
  std::string name = key.name;
  std::ranges::replace(name, '_', '-');
  return name;
}

/// A flag that is off but for what the input shows is set by `--NAME` and cleared by `--no-NAME`.
bool has_opposite(const Key& key) {
  return key.form == Key::Form::flag && !key.value && key.rule.implied;
}

bool is_switch(const Key& key) {
  return has_opposite(key) || (key.form == Key::Form::flag && key.value == "false");
}

std::string value_name(const Key& key) {
  if (is_switch(key)) return "";
  if (!key.rule.value_name.empty()) return key.rule.value_name;
  constexpr std::array by_form{"true|false", "N", "NUMBER", "WORD", "FILE"};
  return by_form.at(static_cast<size_t>(key.form));
}

std::string help_for(const Key& key) {
  std::vector<std::string> remarks;
  const std::vector<std::string>& words = key.rule.words;
  if (!words.empty()) remarks.push_back((key.form == Key::Form::text ? "" : "or ") + join(words));
  if (key.rule.required) {
    remarks.emplace_back("required");
  } else if (key.value && key.value != "[]" && !is_switch(key)) {
    std::erase(remarks.emplace_back("default: " + *key.value), '"');
  }
  return remarks.empty() ? key.help : fmt::format("{} ({})", key.help, join(remarks, "; "));
}

/// Lists such as "a,b" as one TOML list. Quotes around a name protect the commas in it.
std::string toml_list(const Key& key, const std::vector<std::string>& lists) {
  const bool numbers = key.form == Key::Form::integer || key.form == Key::Form::real;
  std::vector<std::string> items;
  std::vector<std::string_view> cells;
  for (const std::string& list : lists) {
    split_cells(list, ',', cells);
    for (const std::string_view cell : cells) {
      items.push_back(numbers ? cell_text(cell) : quote_toml(cell_text(cell)));
    }
  }
  return "[" + join(items) + "]";
}

}  // namespace

std::vector<Key> keys_of_planner(const std::string& planner,
                                 const std::function<bool(const std::string&)>& wanted) {
  const std::vector<Planner> planners = all_planners();
  std::vector<Key> keys = std::ranges::find(planners, planner, &Planner::name)->tables.at(0).keys;
  std::erase_if(keys, [&](const Key& key) { return !wanted(key.name); });
  return keys;
}

std::vector<Option> options_for(const std::vector<Key>& keys) {
  std::vector<Option> options;
  options.reserve(keys.size());
  for (const Key& key : keys) {
    options.push_back({option_name(key), value_name(key), help_for(key), key.is_list});
    if (has_opposite(key)) options.push_back({"no-" + option_name(key), "", "the opposite"});
  }
  return options;
}

void set_keys(StudyFile& study, const std::vector<std::string>& table, const std::vector<Key>& keys,
              const Arguments& arguments) {
  for (const Key& key : keys) {
    const std::string name = option_name(key);
    const bool cleared = arguments.has("no-" + name);
    if (cleared && arguments.has(name)) refuse("--{} and --no-{} disagree. Give one.", name, name);
    if (!cleared && !arguments.has(name)) continue;
    std::string value = is_switch(key) ? as_toml(!cleared) : arguments.text(name);
    if (key.form == Key::Form::path) value = quote_toml(value);
    if (key.is_list) value = toml_list(key, arguments.all(name));
    std::vector<std::string> path = table;
    path.push_back(key.name);
    study.set(path, value, "--" + name);
  }
}

}  // namespace abstrata
