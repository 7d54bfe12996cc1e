#include "results/pool.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"
#include "store/definition_text.h"
#include "store/migration.h"

namespace abstrata {
namespace {

/// Whether a setting says only what to compute or where the input lies. The content of the input is
/// compared through the tasks' digests.
bool may_differ_in_a_pool(const RecordedStudy::Key& key) {
  constexpr std::array selections{"data", "variants", "seeds", "layers"};
  const std::string& table = key.front();
  const std::string& name = key.back();
  if (table == "seeds" || table == "analysis" || table == "trajectory") return true;
  if (table == "layers") return name == "files";
  if (table == "data") return name == "source";
  if (table == "network" || table == "variant")
    return name == "data" || name == "weights" || name == "weight_rows";
  return key.size() == 2 && std::ranges::count(selections, name) > 0;
}

/// Stacks with files for each seed share no task whose digest could show a difference, so what is
/// unset, and their depth, must be compared too.
RecordedStudy settings_to_pool(const Results& file) {
  RecordedStudy study = RecordedStudy::parse(file.provenance().study);
  for (const std::string& name : study.names({"layers"})) {
    study.values[{"layers", name, "files (their number)"}] = {
        std::to_string(study.texts({"layers", name, "files"}).size())};
    for (const char* key : {"units", "header"}) study.values.try_emplace({"layers", name, key});
  }
  return study;
}

[[noreturn]] void refuse_pool(const Results& first, const Results& second,
                              const std::string& difference) {
  refuse("cannot pool {} and {}: {}. Summarise them one at a time.", first.path().string(),
         second.path().string(), difference);
}

[[noreturn]] void refuse_unlike_entries(const PooledEntry& first, const PooledEntry& second) {
  std::vector<std::string> clauses;
  for (const Difference& one : differences(first.task().definition, second.task().definition)) {
    clauses.push_back(fmt::format("{} ('{}' and '{}')", one.key, one.before.value_or(""),
                                  one.after.value_or("")));
  }
  refuse_pool(*first.file, *second.file,
              fmt::format("the {} differs in {}", describe(*first.entry), join(clauses)));
}

}  // namespace

Scalar PooledEntry::scalar(const Quantity& quantity) const {
  const std::vector<Scalar> scalars = file->scalars(entry->task);
  const Scalar* found = find_scalar(scalars, quantity);
  return found == nullptr ? Scalar{} : *found;
}

bool PooledEntry::has_array(const std::string& name) const {
  return std::ranges::count(file->array_names(entry->task), name) > 0;
}

Pool::Pool(const std::vector<std::filesystem::path>& paths) {
  files_.reserve(paths.size());
  for (const auto& path : paths) files_.emplace_back(path);
  pool_settings();
  pool_entries();
  for (const PooledEntry& pooled : entries_) {
    const Entry& entry = *pooled.entry;
    if (pooled.done())
      finished_[{entry.kind, entry.place.data, entry.place.variant}].push_back(pooled);
  }
}

void Pool::pool_settings() {
  std::map<RecordedStudy::Key, const Results*> origins;
  for (const Results& file : files_) {
    for (const auto& [key, value] : settings_to_pool(file).values) {
      const Results& origin = *origins.try_emplace(key, &file).first->second;
      auto& first = study_.values.try_emplace(key, value).first->second;
      if (first.empty() && may_differ_in_a_pool(key)) first = value;
      if (first == value || may_differ_in_a_pool(key)) continue;
      refuse_pool(origin, file,
                  fmt::format("{} is '{}' in the first and '{}' in the second", join(key, "."),
                              join(first), join(value)));
    }
  }
}

void Pool::pool_entries() {
  std::map<std::string_view, size_t> by_group;
  std::vector<std::pair<PooledEntry, PooledEntry>> unlike;
  for (const Results& file : files_) {
    for (const Entry& entry : file.entries()) {
      const PooledEntry pooled{&file, &entry};
      const auto [slot, is_new] = by_group.try_emplace(entry.group, entries_.size());
      if (is_new) entries_.push_back(pooled);
      PooledEntry& kept = entries_[slot->second];
      if (current_digest(kept.task()) != current_digest(pooled.task()))
        unlike.emplace_back(kept, pooled);
      if (pooled.done() && !kept.done()) kept = pooled;
    }
  }
  if (unlike.empty()) return;
  // A difference in the data shows in all that follows from it: name the cause.
  const auto [first, second] = std::ranges::min(unlike, {}, [](const auto& pair) {
    return std::pair(pair.first.entry->place.layer, pair.first.entry->kind != "data");
  });
  refuse_unlike_entries(first, second);
}

std::vector<PooledEntry> Pool::finished(const Kind& kind, const std::string& data,
                                        const std::string& variant) const {
  const auto found = finished_.find({kind.name, data, variant});
  return found == finished_.end() ? std::vector<PooledEntry>{} : found->second;
}

bool Pool::in_use() const { return std::ranges::any_of(files_, &Results::in_use); }

Measurements Pool::read_measurements() const {
  Measurements measurements;
  std::map<std::pair<std::string, int64_t>, std::string> units_of_layers;
  for (const PooledEntry& pooled : entries_) {
    if (const Place& place = pooled.entry->place; pooled.entry->kind == "data" && place.layer > 0) {
      const std::string units = value_in(pooled.task().definition, "column_names");
      const auto first = units_of_layers.try_emplace({place.data, place.layer}, units).first;
      if (first->second != units) measurements.drawn_units.insert(first->first);
    }
    if (!pooled.done()) {
      measurements.unfinished.push_back(*pooled.entry);
      continue;
    }
    for (Scalar& scalar : pooled.file->scalars(pooled.entry->task)) {
      measurements.scalars[pooled.entry->place].push_back(std::move(scalar));
    }
  }
  return measurements;
}

}  // namespace abstrata
