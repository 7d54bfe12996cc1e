#include "report/series_text.h"

#include <fmt/format.h>

#include "core/text.h"
#include "report/tables.h"
#include "report/topic.h"

namespace abstrata {

SeriesText::SeriesText(const Pool& pool, const Series& series, Detail detail)
    : pool_(pool), series_(series), detail_(detail) {
  for (const Average& average : series.averages) {
    if (average.layer == 0) averages_[{average.quantity, average.item}] = &average;
  }
}

const Average* SeriesText::find(const Quantity& quantity, const std::string& item) const {
  const auto found = averages_.find({quantity.name, item});
  return found == averages_.end() ? nullptr : found->second;
}

double SeriesText::value(const Quantity& quantity, const std::string& item) {
  shown.insert(quantity.name);
  const Average* average = find(quantity, item);
  return average == nullptr ? NAN : average->shown().value;
}

std::string SeriesText::cell(const Quantity& quantity, const std::string& item, int wanted_digits) {
  shown.insert(quantity.name);
  const Average* average = find(quantity, item);
  return average == nullptr ? "" : format_cell(*average, average->shown(), digits(wanted_digits));
}

std::vector<PooledEntry> SeriesText::entries(const Kind& kind) const {
  std::vector<PooledEntry> found = pool_.finished(kind, series_.data, series_.variant);
  std::erase_if(found, [](const PooledEntry& pooled) { return pooled.place().layer != 0; });
  return found;
}

SeriesText topic_tables(const Pool& pool, const Series& series, Detail detail) {
  SeriesText text(pool, series, detail);
  for (const Topic& topic : all_topics()) {
    if (topic.tables != nullptr) topic.tables(text);
  }
  return text;
}

std::string names_at_positions(const std::vector<std::string>& names,
                               std::span<const int64_t> positions) {
  std::vector<std::string> chosen;
  for (const int64_t position : positions) chosen.push_back(names.at(position));
  return join(chosen);
}

std::string named_weights(const std::vector<std::string>& names, std::span<const double> weights,
                          std::span<const size_t> positions) {
  std::vector<std::string> terms;
  for (const size_t i : positions)
    terms.push_back(fmt::format("{} ({:+.2f})", names.at(i), weights[i]));
  return join(terms);
}

}  // namespace abstrata
