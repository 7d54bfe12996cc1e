#pragma once

#include <string>
#include <vector>

#include "plot/scale.h"

namespace abstrata {

/// In points, from the bottom left corner of the figure.
struct PlotBox {
  double left = 0;
  double bottom = 0;
  double width = 0;
  double height = 0;

  double right() const { return left + width; }
  double top() const { return bottom + height; }
};

constexpr double figure_font_size = 8;
/// A generous mean, in points: the reader's font is not known.
constexpr double figure_letter_width = 0.6 * figure_font_size;
/// Longer names of columns are cut.
constexpr size_t longest_tick_name = 14;

/// Collects gnuplot's commands for things at given places. Its own layout differs by terminal and
/// by version, so none is left to it.
class Canvas {
 public:
  Canvas(double width, double height) : width_(width), height_(height) {}

  /// Text comes out with the next plot. `how` is "left", "center" or "center rotate".
  void text(const std::string& content, double x, double y, const std::string& how, double room);

  /// Starts a plot in `box`, which `traces` or `picture` then finishes.
  void axes(const PlotBox& box, const AxisScale& x, const AxisScale& y);
  /// The same with no frame, and with points as the unit.
  void bare_axes();
  void traces(const std::vector<Trace>& all);
  void picture(const Picture& picture, const PlotBox& colour_bar, const AxisScale& colours);

  /// Draws everything into figure.pdf and figure.svg.
  std::string script() const;

 private:
  std::string data_block(const std::string& lines);
  std::vector<std::string> plots_of(const Trace& trace);
  void plot(const std::string& what);

  double width_;
  double height_;
  AxisScale x_;
  AxisScale y_;
  double symbol_size_ = 1;
  size_t blocks_ = 0;
  std::string data_;
  std::string commands_;
};

}  // namespace abstrata
