#include "report/row_labels.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "quantities/relations.h"
#include "quantities/train.h"
#include "quantities/variants.h"
#include "report/tables.h"

namespace abstrata {
namespace {

std::string row_name(const Series& series) {
  return series_name(DataName::parse(series.data).first, series.variant);
}

/// A name, and then values, each by the number that it starts with.
auto order_of_cells(const std::vector<std::string>& cells) {
  std::vector<std::pair<double, std::string>> order;
  for (const std::string& cell : cells) {
    double number = 0;
    if (!order.empty()) std::from_chars(cell.data(), cell.data() + cell.size(), number);
    order.emplace_back(number, cell);
  }
  return order;
}

}  // namespace

std::optional<int64_t> epoch_of(const Pool& pool, const Series& series) {
  if (const auto epoch = TrainingName::parse(series.variant).epoch) return epoch;
  const std::vector<PooledEntry> layers =
      pool.finished(train::kind, DataName::parse(series.data).first, series.variant);
  if (layers.empty()) return std::nullopt;
  const PooledEntry top =
      std::ranges::max(layers, {}, [](const PooledEntry& one) { return one.place().layer; });
  const std::vector<int64_t> epochs = top.vector(train::curve_epochs);
  if (epochs.empty() || top.task().definition.ends_with("\ntask = import\n")) return std::nullopt;
  return epochs.back();
}

RowLabels::RowLabels(const Pool& pool, const std::vector<const Series*>& chosen) {
  std::set<std::string> keys;
  bool has_epochs = false;
  for (const Series* series : chosen) {
    const TrainingName name = TrainingName::parse(series->variant);
    for (const auto& [key, value] : name.point) keys.insert(key);
    has_epochs = has_epochs || name.epoch;
  }
  headings_ = {"data"};
  headings_.insert(headings_.end(), keys.begin(), keys.end());
  if (has_epochs) headings_.emplace_back("epoch");

  std::map<std::string, std::vector<std::string>> rows;
  for (const Series* series : chosen) {
    const TrainingName name = TrainingName::parse(series->variant);
    std::map<std::string, std::string> values(name.point.begin(), name.point.end());
    values["data"] = series_name(DataName::parse(series->data).first, name.variant);
    if (const auto epoch = has_epochs ? epoch_of(pool, *series) : std::nullopt) {
      values["epoch"] = std::to_string(*epoch);
    }
    std::vector<std::string>& row = rows[row_name(*series)] = headings_;
    for (std::string& cell : row) cell = values[cell];
  }
  std::vector<std::pair<std::string, std::vector<std::string>>> sorted(rows.begin(), rows.end());
  std::ranges::stable_sort(sorted, {}, [](const auto& row) { return order_of_cells(row.second); });
  for (auto& [name, row] : sorted) {
    positions_[name] = cells_.size();
    cells_.push_back(std::move(row));
  }
  has_names_ = !chosen[0]->has_layers() || cells_.front()[0] != cells_.back()[0];
  if (!has_names_) headings_.erase(headings_.begin());
}

size_t RowLabels::position(const Series& series) const { return positions_.at(row_name(series)); }

std::vector<std::string> RowLabels::cells(size_t position, int64_t layer) const {
  std::vector<std::string> row = cells_[position];
  if (layer == 0) std::fill(row.begin() + 1, row.end(), "");
  if (!has_names_) row.erase(row.begin());
  return row;
}

std::vector<std::string> variant_titles(const std::vector<const Series*>& chosen) {
  std::set<std::string> seen;
  std::vector<std::string> titles;
  for (const Series* series : chosen) {
    if (DataName::parse(series->data).retrained()) continue;
    Series whole = *series;
    whole.variant = TrainingName::parse(series->variant).variant;
    if (seen.insert(whole.name()).second) titles.push_back(title_of(whole));
  }
  return titles;
}

}  // namespace abstrata
