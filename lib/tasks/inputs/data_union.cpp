// [data.NAME] tables that have a `union`.

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "data/sets/selection.h"
#include "tasks/inputs/data_set.h"

namespace abstrata {
namespace {

struct UnionKeys {
  static constexpr auto table = "data.NAME";
  void declare(Keys& keys) {
    keys.add("union", parts, "binary data sets to put one after another", {.required = true});
    keys.add("rows", rows, "a random subset of this many", {.bounds = {1, most_rows}});
  }

  std::vector<std::string> parts;
  std::optional<size_t> rows;
};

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

BitMatrix limit_union_rows(const Settings& table, std::optional<size_t> rows, BitMatrix bits) {
  if (!rows) return bits;
  if (*rows > bits.rows()) {
    table.reject("rows",
                 fmt::format("found {}. Give a whole number from 1 to {}.", *rows, bits.rows()));
  }
  return select_rows(bits,
                     Random(RandomKey{}.with("rows").with(bits.rows())).subset(bits.rows(), *rows));
}

NewDataSet make_union(const Study& study, const std::string& name) {
  const Settings table = study.settings.table("data").table(name);
  const auto [names, rows] = read_keys<UnionKeys>(table);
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
                 .samples = limit_union_rows(table, rows, stack_data_sets(train)),
                 .facts = train[0].facts};
  for (const Layer& part : train) {
    set.facts.recording = set.facts.recording || part.facts.recording;
    if (part.facts.image_width != set.facts.image_width) set.facts.image_width = 0;
  }
  if (test.size() == train.size()) set.test = stack_data_sets(test);
  set.parts = names;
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
      return std::ranges::none_of(read_keys<UnionKeys>(all.table(name)).parts, is_waiting);
    });
    if (ready == waiting.end()) {
      all.table(waiting[0])
          .reject("union", "a union cannot be a part of itself. Name other data sets.");
    }
    add_data_set(study, make_union(study, *ready));
    waiting.erase(ready);
  }
}

const Registered<Planner> union_planner([] {
  return Planner{Stage::unions, "unions", plan_unions, {keys_of<UnionKeys>()}};
});

}  // namespace
}  // namespace abstrata
