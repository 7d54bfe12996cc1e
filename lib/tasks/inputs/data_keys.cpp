#include "tasks/inputs/data_keys.h"

#include "core/text.h"
#include "data/text/cells.h"

namespace abstrata {

void ReadingKeys::declare(Keys& keys) {
  keys.add("threshold", threshold_key, "make bits: 1 where a value is strictly above this",
           {.words = {"median", "random", "none", "auto"}});
  keys.add("keep", options.keep,
           "use only these columns: names or numbers from 1, as in a,b or 3:10",
           {.value_name = "COLUMNS"});
  keys.add("drop", options.drop, "leave these columns out", {.value_name = "COLUMNS"});
  keys.add("samples", options.samples, "which are the samples, where the shape leaves a doubt",
           {.words = {"auto", "rows", "columns"}});
  keys.add("unit_axis", options.unit_axis,
           "of a raster with trials, from 1: the other axes become samples",
           {.bounds = {0, 32}, .effect = Effect::location});
  keys.add("time_axis", options.time_axis, "of such a raster, if it is not the longest other one",
           {.bounds = {0, 32}, .effect = Effect::location});
  keys.add("header", options.header, "whether the first row holds names, where that is unclear");
  keys.add("recording", recording,
           "the samples follow each other in time; by default, if they plainly do",
           {.implied = false});
}

Threshold ReadingKeys::threshold() const {
  if (const auto number = number_in(threshold_key)) return {Threshold::Kind::value, *number};
  const auto& word = std::get<std::string>(threshold_key);
  if (word == "none") return {Threshold::Kind::none};
  if (word == "median") return {Threshold::Kind::median};
  return word == "random" ? Threshold{Threshold::Kind::random} : Threshold{};
}

std::string describe_reading(const RawArray& array, const Coding& coding) {
  std::vector<std::string> remarks = array.remarks;
  if (array.column_names.size() > 1) {
    remarks.push_back(fmt::format("columns '{}' to '{}'", excerpt(array.column_names.front()),
                                  excerpt(array.column_names.back())));
  }
  return fmt::format("from {}{}; {}", array.origin,
                     remarks.empty() ? "" : " (" + join(remarks, "; ") + ")", coding.description);
}

}  // namespace abstrata
