#include "plot/canvas.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

/// Okabe and Ito's colours less their yellow, then a grey and two of Paul Tol's.
constexpr std::array trace_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                   "#56b4e9", "#000000", "#999999", "#882255", "#999933"};
/// gnuplot's filled symbols.
constexpr std::array filled_symbols{7, 5, 9, 13, 11, 15};

/// gnuplot 6.0 breaks a line of over 2,047 bytes, unless it is continued like this.
constexpr const char* continued_list = ", \\\n";

std::string with_each_replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string label_string(const std::string& text, size_t most) {
  // gnuplot copies these two into SVG unescaped. A space of no width defuses them.
  const std::string shown = with_each_replaced(displayable(text, most), "]]>", "]]\u200b>");
  return gnuplot_string(with_each_replaced(shown, "&#", "&\u200b#"));
}

std::string ticks_command(const std::string& axis, const AxisScale& scale) {
  std::vector<std::string> ticks;
  ticks.reserve(scale.ticks.size());
  for (const auto& [position, label] : scale.ticks) {
    // A tick's label is a format.
    const std::string format = with_each_replaced(displayable(label, longest_tick_name), "%", "%%");
    ticks.push_back(fmt::format("{} {:.16e}", label_string(format, SIZE_MAX), position));
  }
  if (ticks.empty()) return fmt::format("unset {}tics\n", axis);
  const bool upright = scale.named && axis == "x";
  return fmt::format("set {}tics out nomirror scale 0.4 {} offset {} ({})\n", axis,
                     upright ? "rotate by 90 right" : "norotate autojustify",
                     axis == "x"   ? "0,0.2"
                     : axis == "y" ? "0.4,0"
                                   : "-0.6,0",
                     join(ticks, continued_list));
}

std::string axis_commands(const std::string& axis, const AxisScale& scale) {
  return fmt::format("unset logscale {0}\nset {0}range [{1:.16e}:{2:.16e}]\n{3}{4}", axis,
                     scale.low, scale.high, scale.logarithmic ? "set logscale " + axis + "\n" : "",
                     ticks_command(axis, scale));
}

template <class Wanted>
std::string point_lines(const std::vector<PlotPoint>& points, Wanted wanted) {
  std::string lines;
  for (const PlotPoint& point : points) {
    if (wanted(point))
      lines += fmt::format("{} {} {} {}\n", point.x, point.y, point.error, point.upper);
  }
  return lines;
}

}  // namespace

void Canvas::text(const std::string& content, double x, double y, const std::string& how,
                  double room) {
  if (content.empty()) return;
  commands_ += fmt::format("set label {} at screen {:e}, screen {:e} {} front\n",
                           label_string(content, static_cast<size_t>(room / figure_letter_width)),
                           x / width_, y / height_, how);
}

void Canvas::axes(const PlotBox& box, const AxisScale& x, const AxisScale& y) {
  x_ = x;
  y_ = y;
  symbol_size_ = box.width < 100 ? 0.6 : 1;
  commands_ += fmt::format(
      "set border 15 front lw 0.6\nset lmargin at screen {:e}\nset rmargin at screen {:e}\n"
      "set bmargin at screen {:e}\nset tmargin at screen {:e}\n{}{}",
      box.left / width_, box.right() / width_, box.bottom / height_, box.top() / height_,
      axis_commands("x", x), axis_commands("y", y));
}

void Canvas::bare_axes() {
  axes({0, 0, width_, height_}, {0, width_}, {0, height_});
  commands_ += "unset border\n";
}

std::string Canvas::data_block(const std::string& lines) {
  std::string name = fmt::format("$data{}", ++blocks_);
  data_ += fmt::format("{} << END\n{}END\n", name, lines);
  return name;
}

std::vector<std::string> Canvas::plots_of(const Trace& trace) {
  const std::string colour = trace_colours[trace.style % trace_colours.size()];
  const int symbol = filled_symbols[trace.style % filled_symbols.size()];
  std::vector<std::string> plots;
  const auto add = [&](const std::string& lines, const std::string& style, const std::string& rgb) {
    if (lines.empty()) return;
    plots.push_back(fmt::format("{} using {} linecolor rgb '{}'", data_block(lines), style, rgb));
  };
  const auto where = [&](auto wanted) { return point_lines(trace.points, wanted); };
  const std::string all = where([](const PlotPoint&) { return true; });
  // Triangles and diamonds are enlarged, or their being open would not show.
  const std::string symbols = fmt::format("1:2 with points pt {} lw 0.3 ps symbol*{}", symbol,
                                          symbol_size_ * (symbol > 7 ? 1.3 : 1));
  const PlotPoint& first = trace.points.front();
  const std::string dashed = "1:2 with lines dt (3,4)";
  switch (trace.mark) {
    case Mark::measure:
    case Mark::control:
      add(all, trace.mark == Mark::control ? dashed : "1:2 with lines", colour);
      // gnuplot's own error bars blank a disc around each point.
      add(where([](const PlotPoint& point) { return point.error > 0; }),
          "1:($2-$3):(0):(2*$3) with vectors heads size character 0.3,90 fixed lw 0.8", colour);
      add(all, symbols, colour);
      // Its open symbols are too faint in SVG, so filled ones are hollowed.
      add(where([](const PlotPoint& point) { return !point.flags.empty(); }), symbols + "*0.55",
          "#ffffff");
      break;
    case Mark::band:
      add(all, "1:2:4 with filledcurves fillstyle transparent solid 0.25 noborder", colour);
      add(all, "1:2 with lines lw 0.5", colour);
      add(all, "1:4 with lines lw 0.5", colour);
      // A band of one point would have no area.
      if (trace.points.size() == 1) add(all, "1:2:(0):($4-$2) with vectors nohead lw 4", colour);
      break;
    case Mark::line:
      add(all, "1:2 with lines lw 1.3", colour);
      if (trace.points.size() == 1) add(all, symbols, colour);
      break;
    case Mark::dashes:
      add(all, dashed, colour);
      break;
    case Mark::dots:
      add(all, symbols + "*0.6", colour);
      break;
    case Mark::bars:
      add(all, "1:2 with boxes fillstyle solid 0.5 border lw 0.4", colour);
      break;
    case Mark::spikes:
      add(all, "1:2 with impulses lw 0.6", colour);
      break;
    case Mark::level:
      add(fmt::format("{0} {2}\n{1} {2}\n", x_.low, x_.high, first.y), dashed, colour);
      break;
    case Mark::upright:
      add(fmt::format("{2} {0}\n{2} {1}\n", y_.low, y_.high, first.x), dashed, colour);
      break;
  }
  return plots;
}

void Canvas::plot(const std::string& what) {
  commands_ += "plot " + what + "\nunset label\nunset arrow\nunset colorbox\n";
}

void Canvas::traces(const std::vector<Trace>& all) {
  std::vector<std::string> plots;
  for (const Trace& trace : all) {
    for (std::string& one : plots_of(trace)) plots.push_back(std::move(one));
  }
  plot(join(plots, continued_list));
}

void Canvas::picture(const Picture& picture, const PlotBox& colour_bar, const AxisScale& colours) {
  const Matrix<float>& cells = picture.values;
  // gnuplot needs two rows and two columns.
  const size_t repeats = std::min(cells.rows, cells.columns) == 1 ? 2 : 1;
  std::string lines;
  for (size_t row = 0; row < repeats * cells.rows; ++row) {
    for (size_t column = 0; column < repeats * cells.columns; ++column) {
      const float cell = cells(row / repeats, column / repeats);
      lines += fmt::format("{:.4g} ", std::isnan(cell) ? 0 : cell);
    }
    lines += '\n';
  }
  commands_ += fmt::format(
      "set palette defined ({})\nset colorbox user origin screen {:e}, screen {:e} size screen "
      "{:e}, screen {:e}\n{}",
      picture.is_signed ? "0 '#053061', 1 '#4393c3', 2 '#ffffff', 3 '#d6604d', 4 '#67001f'"
                        : "0 '#ffffff', 1 '#000000'",
      colour_bar.left / width_, colour_bar.bottom / height_, colour_bar.width / width_,
      colour_bar.height / height_, axis_commands("cb", colours));
  const auto rule = [&](size_t cells_across, size_t tile, const char* ends) {
    for (size_t at = tile; tile > 0 && at < cells_across; at += tile) {
      commands_ += fmt::format("set arrow {} nohead front lw 0.5 linecolor rgb '#808080'\n",
                               fmt::format(fmt::runtime(ends), at + 0.5));
    }
  };
  rule(cells.columns, picture.tile_width, "from first {0}, graph 0 to first {0}, graph 1");
  rule(cells.rows, picture.tile_height, "from graph 0, first {0} to graph 1, first {0}");
  plot(fmt::format("{0} matrix using (($1+0.5)/{1}+0.5):(($2+0.5)/{1}+0.5):3 with image",
                   data_block(lines), repeats));
}

std::string Canvas::script() const {
  // The factors make the two terminals' letters, lines and symbols the same size.
  constexpr double pixels_a_point = 1.75;
  const std::string drawing = "set multiplot\n" + commands_ + "unset multiplot\nunset output\n";
  return fmt::format(R"(set encoding utf8
unset key
unset colorbox
set clip two
set boxwidth 0.85 relative
{}
set terminal pdfcairo noenhanced size {}in,{}in font 'sans-serif,{}' fontscale 0.75 \
  linewidth 1.6 dashlength 3
set output 'figure.pdf'
symbol = 0.55
{}
set terminal svg noenhanced size {:.0f},{:.0f} font 'sans-serif,{}' background '#ffffff' \
  linewidth 1.5 dashlength 1.5
set output 'figure.svg'
symbol = 0.66
{})",
                     data_, width_ / 72, height_ / 72, figure_font_size, drawing,
                     pixels_a_point * width_, pixels_a_point * height_,
                     pixels_a_point * figure_font_size, drawing);
}

}  // namespace abstrata
