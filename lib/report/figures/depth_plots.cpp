#include "report/figures/depth_plots.h"

#include <fmt/format.h>
#include <algorithm>

#include "core/text.h"
#include "quantities/relations.h"

namespace abstrata {
namespace {

std::string depth_notes(const SeriesGroup& group) {
  std::map<int64_t, std::set<int64_t>> widths;
  for (const Series* series : group.members) {
    for (const Average& average : series->averages) {
      if (average.layer > 0) widths[average.layer].insert(average.width);
    }
  }
  if (widths.empty()) return "";
  std::vector<std::string> shown;
  shown.reserve(widths.size());
  for (const auto& [layer, found] : widths)
    shown.push_back(found.size() == 1 ? std::to_string(*found.begin()) : "various");
  const bool blocks = std::ranges::any_of(group.members, &Series::blocks);
  return fmt::format(" Bars are standard errors over seeds{}. Widths from layer {}: {}.",
                     blocks ? ", or over blocks of rows for a stack without seeds" : "",
                     widths.begin()->first, join(shown));
}

template <class PointsOf>
Panel panel_by_layer(const SeriesGroup& group, std::string title, std::string label,
                     PointsOf points_of) {
  Panel panel{std::move(title), {"Layer", Axis::Kind::whole}, {std::move(label)}};
  for (size_t i = 0; i < group.members.size(); ++i) {
    const Series& series = *group.members[i];
    if (!series.has_layers()) continue;
    const Mark mark = DataName::parse(series.data).is_control() ? Mark::control : Mark::measure;
    panel.traces.push_back({series.name(), mark, i, points_of(series)});
  }
  return panel;
}

}  // namespace

std::vector<PlotPoint> points_by_layer(const std::vector<Average>& averages,
                                       const Quantity& quantity, Divisor divisor) {
  const bool per_unit =
      divisor == Divisor::declared ? quantity.per_unit() : divisor == Divisor::width;
  std::vector<PlotPoint> points;
  for (const Average& average : averages) {
    if (average.quantity != quantity.name) continue;
    const double by = per_unit ? static_cast<double>(average.width) : 1;
    points.push_back({static_cast<double>(average.layer), average.estimate.value / by,
                      average.estimate.error / by, average.flags});
  }
  return points;
}

Panel DepthPlots::panel(std::string title, std::string label, const Quantity& quantity,
                        Divisor divisor) const {
  return panel_by_layer(group, std::move(title), std::move(label), [&](const Series& series) {
    return points_by_layer(series.averages, quantity, divisor);
  });
}

Panel DepthPlots::difference(std::string title, std::string label, const Quantity& first,
                             const Quantity& second) const {
  const auto points_of = [&](const Series& series) {
    return points_by_layer(paired_differences(book.measurements, series, first, second), first);
  };
  return with_level(panel_by_layer(group, std::move(title), std::move(label), points_of), 0);
}

Panel DepthPlots::bands(std::string title, std::string label, const Quantity& lower,
                        const Quantity& upper) const {
  Panel made = panel_by_layer(group, std::move(title), std::move(label), [&](const Series& series) {
    std::vector<PlotPoint> band;
    const std::vector<PlotPoint> tops = points_by_layer(series.averages, upper);
    for (const PlotPoint& low : points_by_layer(series.averages, lower)) {
      const auto top = std::ranges::find(tops, low.x, &PlotPoint::x);
      if (top == tops.end() || low.flags.contains(Flag::unconverged) ||
          top->flags.contains(Flag::unconverged))
        continue;
      band.push_back({.x = low.x,
                      .y = low.y - std::fmax(low.error, 0),
                      .upper = top->y + std::fmax(top->error, 0)});
    }
    return band;
  });
  for (Trace& trace : made.traces) {
    trace.mark = Mark::band;
    trace.label += ", bounds";
  }
  return made;
}

Figure DepthPlots::figure(const std::string& name, std::string title, const std::string& caption,
                          std::vector<Panel> panels) const {
  return {name + group.suffix, std::move(title), caption + depth_notes(group), std::move(panels)};
}

void add_depth_figure(FigureBook& book, Figure (*make)(const DepthPlots&)) {
  for (const SeriesGroup& group : data_groups(book.series)) book.add(make({book, group}));
}

}  // namespace abstrata
