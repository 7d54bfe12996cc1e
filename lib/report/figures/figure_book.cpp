#include "report/figures/figure_book.h"

#include <fmt/format.h>
#include <algorithm>

#include "quantities/data.h"
#include "quantities/relations.h"
#include "quantities/variants.h"
#include "text/escaping.h"
#include "text/wording.h"

namespace abstrata {

std::vector<SeriesGroup> group_series(std::vector<const Series*> all) {
  std::ranges::stable_sort(all, {}, [](const Series* series) {
    return std::pair(series->variant != Place{}.variant, series->variant);
  });
  const auto variant_of = [](const Series* one) {
    return TrainingName::parse(one->variant).variant;
  };
  std::vector<SeriesGroup> groups;
  for (const Series* series : all) {
    if (groups.empty() || groups.back().members.size() == distinct_styles ||
        (all.size() > distinct_styles &&
         variant_of(groups.back().members[0]) != variant_of(series))) {
      groups.push_back({{}, groups.empty() ? "" : fmt::format("_{}", groups.size() + 1)});
    }
    groups.back().members.push_back(series);
  }
  return groups;
}

std::vector<SeriesGroup> data_groups(const std::vector<Series>& all) {
  std::vector<const Series*> wanted;
  for (const Series& series : all) {
    const bool is_data = series.has_layers() || series.find(data::rows) != nullptr;
    if (is_data && !series.is_control() && !DataName::parse(series.data).retrained() &&
        !TrainingName::parse(series.variant).epoch)
      wanted.push_back(&series);
  }
  return group_series(wanted);
}

std::vector<PooledEntry> FigureBook::first_seed_entries(const Kind& kind, const Series& one) const {
  std::vector<PooledEntry> found = pool.finished(kind, one.data, one.variant);
  int64_t seed = INT64_MAX;
  for (const PooledEntry& pooled : found) {
    const Place& place = pooled.place();
    if (place.layer > 0) seed = std::min(seed, place.seed);
  }
  std::erase_if(found, [&](const PooledEntry& pooled) {
    return pooled.place().layer > 0 && pooled.place().seed != seed;
  });
  std::ranges::stable_sort(found, {},
                           [](const PooledEntry& pooled) { return pooled.place().layer; });
  return found;
}

std::vector<std::vector<PooledEntry>> FigureBook::entries_by_data(const Kind& kind) const {
  std::vector<std::vector<PooledEntry>> chosen;
  std::set<std::string> seen;
  for (const SeriesGroup& group : data_groups(series)) {
    for (const Series* one : group.members) {
      std::vector<PooledEntry> entries = first_seed_entries(kind, *one);
      if (!entries.empty() && seen.insert(one->data).second) chosen.push_back(std::move(entries));
    }
  }
  return chosen;
}

std::vector<PooledEntry> three_layers_of(const std::vector<PooledEntry>& entries) {
  if (entries.size() <= 3) return entries;
  return {entries.front(), entries[(entries.size() - 1) / 2], entries.back()};
}

std::string choice_note(const std::vector<PooledEntry>& entries) {
  const Place& place = entries.back().place();
  if (place.seed == no_seed) return "";
  return place.variant == Place{}.variant
             ? fmt::format("Seed {}. ", place.seed)
             : fmt::format("Variant {}, seed {}. ", place.variant, place.seed);
}

std::string layer_title(const PooledEntry& entry) {
  const Place& place = entry.place();
  if (place.layer == 0) return "Data, " + counted(place.width, "column");
  return fmt::format("Layer {}, {}", place.layer, counted(place.width, "unit"));
}

std::string layer_title(const PooledEntry& entry, const Quantity& quantity) {
  const Flag flag = entry.scalar(quantity).flag;
  return layer_title(entry) + (flag == Flag::none ? "" : fmt::format(" ({})", flag_name(flag)));
}

Figure figure_about(const PooledEntry& entry, const std::string& family, const std::string& title,
                    std::string caption) {
  const std::string& data = entry.place().data;
  return {family + "_" + file_name_part(data), title + ": " + data, std::move(caption)};
}

InputFacts input_facts(const Pool& pool, const Place& place) {
  InputFacts facts;
  for (const PooledEntry& pooled : pool.finished(data::kind, place.data)) {
    const Place& other = pooled.place();
    if (other.layer != place.layer || (place.layer > 0 && other.seed != place.seed)) continue;
    facts.image_width = static_cast<size_t>(pooled.scalar(data::image_width).value);
    facts.column_names = pooled.vector(data::column_names);
    facts.labels = pooled.vector(data::labels);
  }
  return facts;
}

}  // namespace abstrata
