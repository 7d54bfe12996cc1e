#include "tasks/inputs/data_keys.h"

#include "core/text.h"
#include "data/text/cells.h"

namespace abstrata {

Layout read_layout(const Settings& table) {
  Layout layout;
  const std::string axis = table.choice("samples", "auto", {"auto", "rows", "columns"});
  if (axis != "auto") layout.samples = axis == "rows" ? SampleAxis::rows : SampleAxis::columns;
  if (table.has("header")) layout.header = table.flag("header", false);
  layout.keep = table.texts("keep", std::vector<std::string>{});
  layout.drop = table.texts("drop", std::vector<std::string>{});
  return layout;
}

Threshold read_threshold(const Settings& table) {
  if (table.type("threshold") == Settings::Type::number) {
    return {Threshold::Kind::value, table.real("threshold", Settings::required)};
  }
  const std::string word = table.text("threshold", "auto");
  if (word == "none") return {Threshold::Kind::none};
  if (word == "median") return {Threshold::Kind::median};
  if (word == "random") return {Threshold::Kind::random};
  if (word == "auto") return {};
  table.reject(
      "threshold",
      fmt::format("found '{}'. Give a number, or one of median, random, none and auto.", word));
}

std::string describe_reading(const RawArray& array, const Coding& coding) {
  std::vector<std::string> remarks = array.remarks;
  if (array.column_names.size() > 1) {
    remarks.push_back(fmt::format("columns '{}' to '{}'", excerpt(array.column_names.front()),
                                  excerpt(array.column_names.back())));
  }
  return fmt::format("from {}{}; {}", array.origin,
                     remarks.empty() ? "" : " (" + join(remarks) + ")", coding.description);
}

}  // namespace abstrata
