#include "plot/layout.h"

#include <algorithm>

#include "plot/canvas.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

constexpr double text_line = 1.5 * figure_font_size;
constexpr double title_room = 2 * text_line;
constexpr double colour_bar_room = 58;
constexpr double least_colour_bar = 70;
constexpr double legend_sample = 22;
constexpr double longest_legend_label = 46;

double tick_label_room(const AxisScale& scale) {
  size_t letters = 0;
  for (const auto& [position, label] : scale.ticks)
    letters = std::max(letters, displayed_length(label));
  return figure_letter_width * std::min(letters, longest_tick_name) + 6;
}

/// What is left of `cell` inside the ticks and labels. Plots line up unless their labels are long.
PlotBox box_within(const PlotBox& cell, const AxisScale& x, const AxisScale& y, double right) {
  const double left = std::max(tick_label_room(y), 30.) + 1.5 * text_line;
  const double bottom = (x.named ? tick_label_room(x) : 1.3 * text_line) + 1.5 * text_line;
  return {cell.left + left, cell.bottom + bottom, cell.width - left - right,
          cell.height - bottom - title_room};
}

void label_axes(Canvas& canvas, const Panel& panel, const PlotBox& box, const AxisScale& x,
                const AxisScale& y) {
  const double below = (x.named ? tick_label_room(x) : 1.3 * text_line) + 0.6 * text_line;
  canvas.text(panel.x.label, box.left + box.width / 2, box.bottom - below, "center",
              box.width + 40);
  canvas.text(panel.y.label, box.left - tick_label_room(y) - 0.7 * text_line,
              box.bottom + box.height / 2, "center rotate", box.height + 60);
}

void draw_traces(Canvas& canvas, const Panel& panel, const PlotBox& box, const AxisScale& x,
                 const AxisScale& y) {
  label_axes(canvas, panel, box, x, y);
  canvas.axes(box, x, y);
  canvas.traces(panel.traces);
}

void draw_plot(Canvas& canvas, const Panel& panel, const PlotBox& cell) {
  AxisScale x = scale_around(panel.x, positions_in(panel), cell.width / 42);
  // Long numbers would touch.
  if (!x.named && tick_label_room(x) * x.ticks.size() > 0.7 * cell.width)
    x = scale_around(panel.x, positions_in(panel), cell.width / 64);
  const AxisScale y = scale_around(panel.y, heights_in(panel), 7);
  const PlotBox box = box_within(cell, x, y, 14);
  draw_traces(canvas, panel, box, x, y);
  for (const Panel& inset : panel.insets) {
    draw_traces(canvas, inset,
                {box.left + 0.6 * box.width, box.bottom + 0.68 * box.height, 0.37 * box.width,
                 0.28 * box.height},
                scale_around(inset.x, positions_in(inset), 2.5),
                scale_around(inset.y, heights_in(inset), 4));
  }
}

void draw_picture(Canvas& canvas, const Panel& panel, const Picture& picture, const PlotBox& cell) {
  const auto rows = static_cast<double>(picture.values.rows);
  const auto columns = static_cast<double>(picture.values.columns);
  AxisScale x{0.5, columns + 0.5};
  AxisScale y{0.5, rows + 0.5};
  PlotBox box{cell.left + 8, cell.bottom + 8, cell.width - 8 - colour_bar_room,
              cell.height - 8 - title_room};
  if (picture.tile_width == 0) {
    x = scale_between(panel.x, x.low, x.high, 3);
    y = scale_between(panel.y, y.low, y.high, 3);
    box = box_within(cell, x, y, colour_bar_room);
  }
  if (picture.tile_width > 0 || rows == columns) {
    const double side = std::min(box.width / columns, box.height / rows);
    box = {box.left, box.top() - side * rows, side * columns, side * rows};
  }
  const double bar_height = std::max(box.height, least_colour_bar);
  const PlotBox bar{box.right() + 5, box.top() - bar_height, 6, bar_height};
  if (picture.tile_width == 0) label_axes(canvas, panel, box, x, y);
  const AxisScale colours = colour_scale(picture);
  canvas.text(picture.label, bar.right() + tick_label_room(colours) + 4,
              bar.bottom + bar.height / 2, "center rotate", cell.height);
  std::swap(y.low, y.high);
  canvas.axes(box, x, y);
  canvas.picture(picture, bar, colours);
}

/// The first trace with each label, and an open symbol if any point has one.
std::vector<Trace> legend_entries(const Figure& figure) {
  std::vector<Trace> entries;
  std::set<Flag> flags;
  for (const Panel& panel : figure.panels) {
    for (const Trace& trace : panel.traces) {
      for (const PlotPoint& point : trace.points)
        flags.insert(point.flags.begin(), point.flags.end());
      if (trace.label.empty() || std::ranges::count(entries, trace.label, &Trace::label) > 0)
        continue;
      entries.push_back({trace.label, trace.mark, trace.style, {{}}});
    }
  }
  if (flags.empty()) return entries;
  std::string label;
  for (const Flag flag : flags) (label += label.empty() ? "open: " : " or ") += flag_name(flag);
  entries.push_back({label, Mark::measure, theory_style, {{.flags = flags}}});
  return entries;
}

struct LegendLayout {
  std::vector<Trace> entries;  ///< The one point of each is where it starts, from the top left.
  double height = 0;
};

LegendLayout lay_out_legend(const Figure& figure, double width) {
  constexpr double margin = 24;
  LegendLayout legend{legend_entries(figure)};
  double x = width;
  for (Trace& entry : legend.entries) {
    const double letters = std::min<double>(displayed_length(entry.label), longest_legend_label);
    const double length = legend_sample + figure_letter_width * letters + 14;
    if (x + length > width) {
      x = margin;
      legend.height += text_line;
    }
    entry.points[0].x = x;
    entry.points[0].y = legend.height - text_line / 2;
    x += length;
  }
  if (legend.height > 0) legend.height += 4;
  return legend;
}

void draw_legend(Canvas& canvas, const LegendLayout& legend) {
  std::vector<Trace> samples;
  for (const Trace& entry : legend.entries) {
    const double x = entry.points[0].x;
    const double y = legend.height - entry.points[0].y;
    const PlotPoint middle{x + 9, y, NAN, entry.points[0].flags};
    canvas.text(entry.label, x + legend_sample, y, "left",
                (longest_legend_label + 0.5) * figure_letter_width);
    const bool is_dashed =
        entry.mark == Mark::control || entry.mark == Mark::dashes || is_guide(entry);
    const bool has_symbol =
        entry.mark == Mark::measure || entry.mark == Mark::control || entry.mark == Mark::dots;
    if (entry.mark == Mark::band) {
      samples.push_back({"",
                         Mark::band,
                         entry.style,
                         {{x, y - 3, NAN, {}, y + 3}, {x + 18, y - 3, NAN, {}, y + 3}}});
    } else if (entry.mark != Mark::dots && middle.flags.empty()) {
      samples.push_back(
          {"", is_dashed ? Mark::dashes : Mark::line, entry.style, {{x, y}, {x + 18, y}}});
    }
    if (has_symbol) samples.push_back({"", Mark::measure, entry.style, {middle}});
  }
  if (samples.empty()) return;
  canvas.bare_axes();
  canvas.traces(samples);
}

/// The size that a panel asks for, in a figure of so many columns.
PlotBox cell_for(const Panel& panel, size_t columns) {
  PlotBox cell{.width = columns == 1   ? 360.
                        : columns == 2 ? 252.
                                       : 216.,
               .height = columns == 1 ? 240. : 180.};
  if (!panel.insets.empty()) return {.width = 288, .height = 230};
  if (panel.picture && panel.picture->tile_width > 0) {
    const Matrix<float>& sheet = panel.picture->values;
    const double shape = std::min(1., static_cast<double>(sheet.rows) / sheet.columns);
    cell.height =
        std::max(shape * (cell.width - 8 - colour_bar_room), least_colour_bar) + 8 + title_room;
  }
  const AxisScale x = scale_between(panel.x, 1, 2, 1);
  if (!x.named) return cell;
  const double length = (figure_font_size + 1) * x.ticks.size();
  const double names = tick_label_room(x) + 1.5 * text_line;
  if (panel.y.names.empty())
    return {.width = std::max(cell.width, length + 120), .height = 145 + names};
  const double side = std::max(length, 150.);
  return {.width = side + std::max(names, 48.) + colour_bar_room,
          .height = side + names + title_room};
}

}  // namespace

std::string gnuplot_script(const Figure& figure, bool stacked) {
  const size_t columns = stacked ? 1 : figure.columns;
  PlotBox cell;
  for (const Panel& panel : figure.panels) {
    const PlotBox wanted = cell_for(panel, stacked ? 2 : columns);
    cell = {0, 0, std::max(cell.width, wanted.width), std::max(cell.height, wanted.height)};
  }
  const size_t rows = (figure.panels.size() + columns - 1) / columns;
  const double width = cell.width * columns;
  const LegendLayout legend = lay_out_legend(figure, width);
  Canvas canvas(width, cell.height * rows + legend.height);
  for (size_t i = 0; i < figure.panels.size(); ++i) {
    const Panel& panel = figure.panels[i];
    const size_t rows_below = rows - 1 - i / columns;
    cell.left = cell.width * (i % columns);
    cell.bottom = legend.height + cell.height * rows_below;
    const std::string letter = figure.panels.size() > 1 ? "(" + panel_letter(i) + ") " : "";
    canvas.text(letter + panel.title, cell.left + 8, cell.top() - text_line, "left",
                cell.width - 8);
    if (panel.picture) {
      draw_picture(canvas, panel, *panel.picture, cell);
    } else {
      draw_plot(canvas, panel, cell);
    }
  }
  draw_legend(canvas, legend);
  return canvas.script();
}

}  // namespace abstrata
