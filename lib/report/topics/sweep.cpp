// The transition at which a planted direction is lost, against theory.

#include <fmt/format.h>
#include <algorithm>

#include "analysis/spectrum/theory.h"
#include "plot/scale.h"
#include "quantities/relations.h"
#include "quantities/sweep.h"
#include "report/topic.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

/// A table for each planted vector and strength, with a row for each r.
void add_sweep_tables(SeriesText& text) {
  using ItemsByEstimator = std::map<std::string, std::string>;
  std::map<std::pair<std::string, double>, std::map<double, ItemsByEstimator>> tables;
  std::set<std::string> estimators;
  for (const Average& average : text.series().averages) {
    if (average.quantity != sweep::overlap.name) continue;
    const std::string& item = average.item;
    const auto point = SweepCoordinates::parse(item);
    estimators.insert(point.estimator);
    tables[{point.planted, text.value(sweep::s, item)}][text.value(sweep::r, item)]
          [point.estimator] = item;
    text.shown.insert(sweep::prior_strength.name);  // Left to the CSV.
  }
  for (auto& [heading, rows] : tables) {
    const auto& [planted, s] = heading;
    Table table{{{"r", "PCA theory"}}};
    table.rows[0].insert(table.rows[0].end(), estimators.begin(), estimators.end());
    if (estimators.contains("plain"))
      table.rows[0].insert(table.rows[0].end(), {"top eigenvalue", "its theory"});
    for (auto& [r, items] : rows) {
      std::vector row{fmt::format("{:.3g}", r),
                      text.cell(sweep::theory_overlap, items.begin()->second, 3)};
      for (const std::string& name : estimators)
        row.push_back(text.cell(sweep::overlap, items[name], 3));
      if (estimators.contains("plain")) {
        row.insert(row.end(), {text.cell(sweep::top, items["plain"]),
                               text.cell(sweep::theory_top, items["plain"])});
      }
      table.rows.push_back(row);
    }
    const std::string note =
        fmt::format("Squared overlap with a {} vector of strength s = {:.3g}. PCA finds {}.",
                    planted, s, s > 0 ? fmt::format("it for r < {:.3g}", s * s) : "nothing");
    text.passages.push_back({{note}, std::move(table)});
  }
}

constexpr size_t most_sweep_panels = 12;

/// The points of one quantity against r, by estimator.
using SweepCurves = std::map<std::string, std::vector<PlotPoint>>;
/// By planted vector and strength.
using SweepSettings = std::map<std::pair<std::string, double>, SweepCurves>;

SweepSettings read_sweep_curves(const SeriesText& text, const Quantity& quantity) {
  SweepSettings settings;
  for (const Average& average : text.series().averages) {
    if (average.quantity != quantity.name) continue;
    const auto point = SweepCoordinates::parse(average.item);
    settings[{point.planted, point.s}][point.estimator].push_back(
        {text.find(sweep::r, average.item)->estimate.value, average.estimate.value,
         average.estimate.error});
  }
  return settings;
}

Panel sweep_panel(const SweepSettings::value_type& setting, const std::set<std::string>& estimators,
                  Axis heights, double (*theory)(double s, double r)) {
  const auto& [planted, s] = setting.first;
  Panel panel{fmt::format("A {} vector, s = {:.3g}", planted, s),
              {"Noise level r (columns / rows)", Axis::Kind::logarithmic},
              std::move(heights)};
  for (auto [estimator, points] : setting.second) {
    std::ranges::sort(points, {}, &PlotPoint::x);
    // Plain PCA, which most sweeps have, looks the same in all.
    size_t style = 1 + std::distance(estimators.begin(), estimators.find(estimator));
    if (style >= theory_style) ++style;
    panel.traces.push_back({estimator, Mark::measure, estimator == "plain" ? 0 : style, points});
  }
  const auto [low, high] = std::ranges::minmax(positions_in(panel));
  Trace curve{"theory for plain PCA", Mark::line, theory_style};
  for (int step = 0; step <= 200; ++step) {
    const double r = low / 1.1 * std::pow(1.21 * high / low, step / 200.);
    curve.points.push_back({r, theory(s, r)});
  }
  panel.traces.insert(panel.traces.begin(), curve);
  if (s > 0 && s * s >= low && s * s <= high)
    panel.traces.push_back({"r = s²", Mark::upright, theory_style, {{s * s, NAN}}});
  return panel;
}

void add_sweep_figures(FigureBook& book) {
  for (const Series& series : book.series) {
    const SeriesText text(book.pool, series);
    const SweepSettings overlaps = read_sweep_curves(text, sweep::overlap);
    const SweepSettings tops = read_sweep_curves(text, sweep::top);
    std::set<std::string> estimators;
    for (const auto& [setting, curves] : overlaps) {
      for (const auto& [estimator, points] : curves) estimators.insert(estimator);
    }
    estimators.erase("plain");
    Figure figure{
        "sweep_" + file_name_part(series.data), "Finding a planted direction: " + series.data,
        "Plain PCA finds a direction of strength s only for r < s². The theory is that of "
        "the spiked covariance. Bars are standard errors over seeds."};
    for (const auto& setting : overlaps) {
      if (figure.panels.size() >= most_sweep_panels) {
        figure.caption += " Further strengths and vectors are only in the tables.";
        break;
      }
      figure.panels.push_back(sweep_panel(
          setting, estimators, {.label = "Squared overlap", .includes = {0, 1}}, spiked_overlap));
      if (const auto top = tops.find(setting.first); top != tops.end())
        figure.panels.push_back(
            sweep_panel(*top, estimators, {"Top eigenvalue"}, spiked_eigenvalue));
    }
    book.add(std::move(figure));
  }
}

const Registered<Topic> sweep_topic([] {
  return Topic{.order = 90, .tables = add_sweep_tables, .figures = add_sweep_figures};
});

}  // namespace
}  // namespace abstrata
