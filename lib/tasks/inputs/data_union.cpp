// [data.NAME] tables that have a `union`.

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "data/prepare/selection.h"
#include "tasks/inputs/data_set.h"

namespace abstrata {
namespace {

void check_union_part(const Settings& table, const Layer& part, const Layer& first) {
  if (!part.facts.binary) {
    table.reject("union", fmt::format("a union needs bits. In '{}', {}", part.place.data,
                                      part.facts.why_not_binary));
  }
  if (part.facts.columns != first.facts.columns) {
    table.reject(
        "union",
        fmt::format("'{}' has {} columns and '{}' has {}. Join only sets of the same width.",
                    first.place.data, first.facts.columns, part.place.data, part.facts.columns));
  }
  const auto& names = part.facts.column_names;
  if (!names.empty() && !first.facts.column_names.empty() && names != first.facts.column_names) {
    table.reject(
        "union",
        fmt::format("the columns of '{}' and '{}' have different names. Give both the same "
                    "columns in the same order.",
                    first.place.data, part.place.data));
  }
}

BitMatrix stack_data_sets(const std::vector<Layer>& parts) {
  // Data sets are held from planning on, so they need nothing of a running task.
  Checkpoint none;
  const TaskContext context{{}, none};
  std::vector<const BitMatrix*> bits;
  bits.reserve(parts.size());
  for (const Layer& part : parts) bits.push_back(part.bits(context).get());
  return stack_rows(bits);
}

BitMatrix limit_union_rows(const Settings& table, BitMatrix bits) {
  if (!table.has("rows")) return bits;
  const auto rows = static_cast<size_t>(
      table.integer("rows", Settings::required, {1, static_cast<int64_t>(bits.rows())}));
  return select_rows(bits,
                     Random(RandomKey{}.with("rows").with(bits.rows())).subset(bits.rows(), rows));
}

NewDataSet make_union(const Study& study, const std::string& name) {
  const Settings table = study.settings.table("data").table(name);
  const std::vector<std::string> names = table.texts("union", Settings::required);
  if (names.empty()) table.reject("union", "the list is empty. Name the data sets to join.");
  std::vector<Layer> train;
  std::vector<Layer> test;
  for (const std::string& part : names) {
    const DataSet& data = find_data(study, part, table, "union");
    train.push_back(data.train);
    if (data.test) test.push_back(*data.test);
    check_union_part(table, data.train, train[0]);
  }
  NewDataSet set{.name = name,
                 .samples = limit_union_rows(table, stack_data_sets(train)),
                 .facts = train[0].facts};
  for (const Layer& part : train) {
    set.facts.recording = set.facts.recording || part.facts.recording;
    if (part.facts.image_width != set.facts.image_width) set.facts.image_width = 0;
  }
  if (test.size() == train.size()) set.test = stack_data_sets(test);
  set.definition = table.definition();
  set.note = "the union of " + join(names);
  return set;
}

void plan_unions(Study& study) {
  const Settings all = study.settings.table("data");
  std::vector<std::string> waiting = all.names();
  std::erase_if(waiting, [&](const std::string& name) { return !all.table(name).has("union"); });
  const auto is_waiting = [&](const std::string& name) {
    return std::ranges::count(waiting, name) > 0;
  };
  while (!waiting.empty()) {
    const auto ready = std::ranges::find_if(waiting, [&](const std::string& name) {
      return std::ranges::none_of(all.table(name).texts("union", Settings::required), is_waiting);
    });
    if (ready == waiting.end()) {
      all.table(waiting[0])
          .reject("union", "a union cannot be a part of itself. Name other data sets.");
    }
    add_data_set(study, make_union(study, *ready));
    waiting.erase(ready);
  }
}

// Its name puts it after every other planner of data sets.
const Planner union_planner(Stage::data, "unions", plan_unions);

}  // namespace
}  // namespace abstrata
