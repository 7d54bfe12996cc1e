#include "plot/figure.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

constexpr size_t most_names_in_a_grid = 14;

bool axis_can_show(const Axis& axis, double value) {
  return std::isfinite(value) && (axis.kind != Axis::Kind::logarithmic || value > 0);
}

void prune_panels(std::vector<Panel>& panels) {
  for (Panel& panel : panels) {
    for (Trace& trace : panel.traces) {
      std::erase_if(trace.points, [&](const PlotPoint& point) {
        return (trace.mark != Mark::level && !axis_can_show(panel.x, point.x)) ||
               (trace.mark != Mark::upright && !axis_can_show(panel.y, point.y)) ||
               (trace.mark == Mark::band && !axis_can_show(panel.y, point.upper));
      });
    }
    std::erase_if(panel.traces, [](const Trace& trace) { return trace.points.empty(); });
    prune_panels(panel.insets);
  }
  std::erase_if(panels, [](const Panel& panel) {
    return panel.picture ? panel.picture->values.values.empty()
                         : std::ranges::all_of(panel.traces, is_guide);
  });
}

std::string csv_name_at(const Axis& axis, double position) {
  const bool is_named = position >= 1 && position <= static_cast<double>(axis.names.size());
  return is_named ? csv_text(axis.names[static_cast<size_t>(position) - 1]) : "";
}

void append_panel_csv(std::string& csv, const std::string& letter, const Panel& panel) {
  const auto append = [&](const std::string& series, const PlotPoint& point,
                          const std::string& value) {
    csv +=
        fmt::format("{},{},{},{},{},{},{},{},{}\n", letter, csv_text(series), csv_number(point.x),
                    csv_number(point.y), csv_number(point.error), flag_names(point.flags), value,
                    csv_name_at(panel.x, point.x), csv_name_at(panel.y, point.y));
  };
  for (const Trace& trace : panel.traces) {
    for (const PlotPoint& point : trace.points) append(trace.label, point, csv_number(point.upper));
  }
  for (const Panel& inset : panel.insets) append_panel_csv(csv, letter + " inset", inset);
  if (!panel.picture) return;
  const Matrix<float>& cells = panel.picture->values;
  for (size_t row = 0; row < cells.rows; ++row) {
    for (size_t column = 0; column < cells.columns; ++column) {
      if (std::isnan(cells(row, column))) continue;
      append("", {column + 1., row + 1.}, fmt::to_string(cells(row, column)));
    }
  }
}

}  // namespace

bool is_guide(const Trace& trace) {
  return trace.mark == Mark::level || trace.mark == Mark::upright;
}

void add_figure(std::vector<Figure>& figures, Figure figure) {
  prune_panels(figure.panels);
  figure.columns = std::min(figure.columns, figure.panels.size());
  for (const Panel& panel : figure.panels) {
    if (panel.x.names.size() > most_names_in_a_grid || !panel.y.names.empty()) figure.columns = 1;
  }
  if (!figure.panels.empty()) figures.push_back(std::move(figure));
}

std::string panel_letter(size_t index) {
  return (index < 26 ? "" : panel_letter(index / 26 - 1)) + static_cast<char>('a' + index % 26);
}

std::string flag_names(const std::set<Flag>& flags) {
  std::vector<std::string> names;
  names.reserve(flags.size());
  for (const Flag flag : flags) names.emplace_back(flag_name(flag));
  return join(names, " ");
}

std::string figure_csv(const Figure& figure) {
  std::string csv = "panel,series,x,y,error,flag,value,x_name,y_name\n";
  for (size_t i = 0; i < figure.panels.size(); ++i)
    append_panel_csv(csv, panel_letter(i), figure.panels[i]);
  return csv;
}

}  // namespace abstrata
