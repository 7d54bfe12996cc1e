// The manual's tables of quantities and arrays, against the declarations that the topics include.

#include <gmock/gmock.h>

#include <filesystem>
#include <regex>
#include <set>
#include <sstream>

#include "quantities/quantity.h"
#include "system/files.h"

namespace abstrata {
namespace {

std::string whole_manual() {
  std::string text;
  const auto folder = std::filesystem::path(ABSTRATA_FIXTURES) / "../../docs";
  for (const auto& page : std::filesystem::directory_iterator(folder)) {
    if (page.path().extension() == ".md") text += read_file(page.path());
  }
  return text;
}

std::vector<std::string> in_backticks(const std::string& text) {
  static const std::regex code("`([^`]+)`");
  return {std::sregex_token_iterator(text.begin(), text.end(), code, 1), {}};
}

/// The names in the first column of every table whose heading starts with `heading`. A heading
/// such as "Quantity `rate.*`" gives them a prefix, and "group/name" counts as "name".
std::set<std::string> names_in_tables(const std::string& manual, const std::string& heading) {
  std::set<std::string> names;
  std::istringstream lines(manual);
  bool in_table = false;
  std::string prefix;
  for (std::string line; std::getline(lines, line);) {
    const std::string cell = line.substr(0, line.find('|', 1));
    if (cell.starts_with("| " + heading)) {
      in_table = true;
      prefix = cell.find("*`") == cell.npos ? "" : in_backticks(cell).at(0);
      prefix = prefix.substr(0, prefix.find('*'));
    } else if (in_table && line.starts_with('|')) {
      for (const std::string& name : in_backticks(cell))
        names.insert(prefix + name.substr(name.rfind('/') + 1));
    } else {
      in_table = false;
    }
  }
  return names;
}

void expect_the_same_names(const std::set<std::string>& declared, const std::string& heading) {
  const std::string manual = whole_manual();
  const std::set<std::string> listed = names_in_tables(manual, heading);
  for (const std::string& name : declared) {
    EXPECT_TRUE(listed.contains(name) || manual.find('`' + name + '`') != manual.npos)
        << name << " is declared, but not in the docs";
  }
  for (const std::string& name : listed) {
    EXPECT_TRUE(declared.contains(name))
        << name << " is in the docs, but in no header of lib/quantities that a topic includes";
  }
}

TEST(Manual, ListsExactlyTheDeclaredQuantities) {
  std::set<std::string> declared;
  for (const Quantity& quantity : declared_quantities()) {
    EXPECT_TRUE(declared.insert(quantity.name).second) << quantity.name << " is declared twice";
    EXPECT_FALSE(quantity.label.empty()) << quantity.name;
  }
  expect_the_same_names(declared, "Quantity");
}

TEST(Manual, ListsExactlyTheDeclaredArrays) {
  std::set<std::string> declared;
  for (const auto& [kind, name] : declared_arrays()) declared.insert(name);
  expect_the_same_names(declared, "Array");
}

}  // namespace
}  // namespace abstrata
