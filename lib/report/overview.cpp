#include "report/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/text.h"
#include "quantities/content.h"
#include "quantities/data.h"
#include "quantities/hfm.h"
#include "quantities/information.h"
#include "quantities/ising.h"
#include "quantities/models.h"
#include "quantities/plasticity.h"
#include "quantities/relations.h"
#include "report/row_labels.h"
#include "report/tables.h"
#include "report/topic.h"
#include "text/wording.h"

namespace abstrata {
namespace {

bool is_headline(const Average& average) {
  return average.item.empty() && !average.declared().traits.headline.empty();
}

std::string shown_unit(const Quantity& quantity) {
  return quantity.per_unit() ? "bits a unit" : std::string(unit_name(quantity.unit));
}

std::string headline_value(const Average& average) {
  const Unit unit = average.declared().unit;
  const bool is_at_most_one = unit == Unit::layer_bits || unit == Unit::share;
  return format_briefly(average.shown(), is_at_most_one ? 3 : 6) + flag_marks(average.flags);
}

/// The headlines "x >=" and "x <=" are bounds, which take the place of a plain "x".
struct HeadlineCell {
  static std::string heading_of(const Quantity& quantity) {
    const std::string& headline = quantity.traits.headline;
    return headline.substr(0, headline.size() - (headline.ends_with('=') ? 3 : 0));
  }

  void add(const Average& average) {
    const std::string& headline = average.declared().traits.headline;
    (headline.ends_with(">=") ? lower : headline.ends_with("<=") ? upper : plain) = &average;
  }

  std::string text() const {
    if (lower == nullptr && upper == nullptr) return plain == nullptr ? "" : headline_value(*plain);
    std::set<Flag> flags;
    // Moved out by their errors and rounded outwards, so that no digit claims too much.
    const auto end = [&](const Average& bound, bool up) {
      flags.insert(bound.flags.begin(), bound.flags.end());
      const Estimate shown = bound.shown();
      const double hundredths = 100 * (shown.value + (up ? 1 : -1) * std::fmax(shown.error, 0));
      return fmt::format("{:.2f}",
                         (up ? std::ceil(hundredths) : std::floor(hundredths)) / 100 + 0.);
    };
    const std::string low = lower == nullptr ? "" : end(*lower, false);
    const std::string high = upper == nullptr ? "" : end(*upper, true);
    return (high.empty()  ? "≥" + low
            : low.empty() ? "≤" + high
                          : low + "-" + high) +
           flag_marks(flags);
  }

  const Average* plain = nullptr;
  const Average* lower = nullptr;
  const Average* upper = nullptr;
};

/// What the headings mean, and their units.
std::string explain_headings(const std::vector<const Quantity*>& shown) {
  std::vector<std::string> meanings;
  std::map<std::string, std::vector<std::string>> by_unit;
  std::set<std::string> explained;
  bool has_bounds = false;
  for (const Quantity* quantity : shown) {
    const std::string heading = HeadlineCell::heading_of(*quantity);
    const bool is_bound = heading != quantity->traits.headline;
    has_bounds = has_bounds || is_bound;
    if (!explained.insert(heading).second) continue;
    // A bound's label ends in ", at least" or the like.
    const std::string label =
        quantity->label.substr(0, is_bound ? quantity->label.rfind(',') : SIZE_MAX);
    if (label != heading) meanings.push_back(fmt::format("{} = {}", heading, label));
    by_unit[shown_unit(*quantity)].push_back(heading);
  }
  by_unit.erase("");
  std::string text = meanings.empty() ? "" : join(meanings, "; ") + ". ";
  for (const auto& [unit, headings] : by_unit)
    text += fmt::format("In {}: {}. ", unit, join(headings));
  return text + (has_bounds ? "Ranges, ≤ and ≥ are bounds, widened by their standard errors." : "");
}

/// What the claims rest on comes first, since the last columns may find no room.
std::vector<const Quantity*> headline_quantities(const std::vector<const Series*>& chosen) {
  std::vector<std::string> first;
  for (const Quantity* quantity :
       {&information::entropy, &hfm::kl, &models::ising.kl_lower, &hfm::g, &hfm::k,
        &plasticity::rms, &labels::accuracy, &ising::excess}) {
    first.push_back(HeadlineCell::heading_of(*quantity));
  }
  std::vector<const Quantity*> shown;
  for (const Series* series : chosen) {
    for (const Average& average : series->averages) {
      if (is_headline(average)) position_or_append(shown, &average.declared());
    }
  }
  std::ranges::stable_sort(shown, {}, [&](const Quantity* one) {
    return std::pair(std::ranges::find(first, HeadlineCell::heading_of(*one)) - first.begin(),
                     one->kind);
  });
  return shown;
}

/// A column for each headline, and a row for each layer of each series. A retrained network adds
/// columns to the rows of the network that it came from.
Passage tabulate_headlines(const std::vector<const Series*>& chosen, const RowLabels& names,
                           const std::vector<const Quantity*>& shown) {
  using Row = std::tuple<int64_t, size_t, int64_t>;
  std::map<Row, std::map<size_t, HeadlineCell>> cells;
  std::vector<std::string> headings;
  for (const Quantity* quantity : shown) {
    for (const Series* series : chosen) {
      const DataName data = DataName::parse(series->data);
      const size_t name = names.position(*series);
      const std::string heading =
          HeadlineCell::heading_of(*quantity) + (data.retrained() ? " on " + data.second : "");
      for (const Average& average : series->averages) {
        if (average.quantity != quantity->name || !is_headline(average)) continue;
        cells[{average.layer, name, average.width}][position_or_append(headings, heading)].add(
            average);
      }
    }
  }
  const auto row_labels = [&](const std::string& layer, std::vector<std::string> row,
                              const std::string& width) {
    if (chosen[0]->has_layers()) row.insert(row.begin(), layer);
    row.push_back(width);
    return row;
  };
  Table table{
      {row_labels("layer", names.headings(), chosen[0]->has_layers() ? "units" : "columns")}};
  table.labels = table.rows[0].size();
  table.rows[0].insert(table.rows[0].end(), headings.begin(), headings.end());
  for (auto& [where, row] : cells) {
    const auto& [layer, name, width] = where;
    table.rows.push_back(row_labels(layer == 0 ? "data" : std::to_string(layer),
                                    names.cells(name, layer), std::to_string(width)));
    for (size_t i = 0; i < headings.size(); ++i) table.rows.back().push_back(row[i].text());
  }
  return {{join(variant_titles(chosen), "; ")}, std::move(table), {explain_headings(shown)}};
}

/// With as many headlines as fit side by side.
Passage headline_table(const Pool& pool, const std::vector<const Series*>& chosen) {
  if (chosen.empty()) return {};
  const RowLabels names(pool, chosen);
  std::vector<const Quantity*> shown = headline_quantities(chosen);
  std::vector<std::string> left_out;
  while (!shown.empty()) {
    Passage passage = tabulate_headlines(chosen, names, shown);
    const std::string last = HeadlineCell::heading_of(*shown.back());
    if (fits_page(passage.table) || last == HeadlineCell::heading_of(*shown.front())) {
      if (!left_out.empty()) passage.below.back() += " No room here for: " + join(left_out) + ".";
      return passage;
    }
    left_out.insert(left_out.begin(), last);
    std::erase_if(shown,
                  [&](const Quantity* one) { return HeadlineCell::heading_of(*one) == last; });
  }
  return {};
}

Passage headline_list(const Series& series) {
  Table list{.has_heading = false};
  for (const Average& average : series.averages) {
    if (!is_headline(average)) continue;
    list.rows.push_back(
        {average.declared().label, headline_value(average), shown_unit(average.declared())});
  }
  if (list.rows.empty()) return {};
  return {{title_of(series)}, std::move(list)};
}

/// Of a series without layers.
std::vector<std::string> answers_about(const Pool& pool, const Series& series) {
  std::vector<std::string> answers;
  SeriesText text(pool, series, Detail::brief);
  for (const Topic& topic : all_topics()) {
    if (topic.answer != nullptr) answers.push_back(topic.answer(text));
  }
  std::erase(answers, "");
  return answers;
}

void append_passages(std::vector<Passage>& passages, const std::vector<Passage>& more) {
  passages.insert(passages.end(), more.begin(), more.end());
}

Passage overview_legend(const std::vector<const Series*>& all) {
  std::set<Flag> flags;
  bool has_errors = false;
  for (const Series* series : all) {
    for (const Average& average : series->averages) {
      if (!is_headline(average)) continue;
      flags.insert(average.flags.begin(), average.flags.end());
      has_errors = has_errors || headline_value(average).find('(') != std::string::npos;
    }
  }
  Passage legend{.below = flag_legend(flags)};
  if (has_errors) {
    const bool blocks = std::ranges::any_of(all, &Series::blocks);
    const bool seeds =
        std::ranges::any_of(all, [](const Series* one) { return one->seeds.size() > 1; });
    legend.above = {fmt::format("0.29(3) is 0.29 with a standard error of 0.03{}.",
                                blocks  ? ", over seeds or blocks of rows"
                                : seeds ? " over seeds"
                                        : "")};
  }
  return legend;
}

}  // namespace

std::vector<Passage> comparisons(const Pool& pool, std::span<const Series> all) {
  std::vector<Passage> passages;
  for (const Topic& topic : all_topics()) {
    if (topic.comparison != nullptr) append_passages(passages, topic.comparison(pool, all));
  }
  return passages;
}

std::vector<Passage> overview(const Pool& pool, std::span<const Series> all) {
  std::vector<const Series*> ordinary;
  for (const Series& series : all) {
    if (!series.is_control() && !DataName::parse(series.data).is_control())
      ordinary.push_back(&series);
  }
  const bool has_networks = std::ranges::any_of(ordinary, &Series::has_layers);
  Passage answers;
  std::vector<const Series*> layered;
  std::vector<const Series*> flat;
  std::vector<Passage> own_tables;
  for (const Series* series : ordinary) {
    const auto found =
        series->has_layers() ? std::vector<std::string>{} : answers_about(pool, *series);
    // Beside networks, a data set that nothing was asked of only serves for retraining.
    if (has_networks && !series->has_layers() && found.empty() &&
        series->find(data::rows) != nullptr)
      continue;
    (series->has_layers() ? layered : flat).push_back(series);
    for (const std::string& answer : found)
      answers.above.push_back(ordinary.size() == 1 ? answer : series->name() + ": " + answer);
    // With neither an answer nor a headline, its tables are all that there is to show.
    const bool is_silent = found.empty() && std::ranges::none_of(series->averages, is_headline);
    if (is_silent) own_tables.push_back({{title_of(*series)}});
    if (is_silent || (ordinary.size() == 1 && !series->has_layers())) {
      const std::vector<Passage> tables = topic_tables(pool, *series, Detail::brief).passages;
      append_passages(own_tables,
                      tables.empty() && is_silent ? general_tables(*series, {}) : tables);
    }
  }
  const bool is_one_matrix = ordinary.size() == 1 && flat.size() == 1;
  std::vector<Passage> passages{
      answers, headline_table(pool, layered),
      is_one_matrix ? headline_list(*flat[0]) : headline_table(pool, flat)};
  append_passages(passages, own_tables);
  append_passages(passages, comparisons(pool, all));
  passages.push_back(overview_legend(ordinary));
  std::erase_if(passages, [](const Passage& one) {
    return one.above.empty() && one.table.rows.empty() && one.below.empty();
  });
  return passages;
}

}  // namespace abstrata
