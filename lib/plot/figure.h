#pragma once

#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/matrix.h"
#include "store/outputs.h"

/// What a figure shows, with nothing about how it is drawn. All text is plain.
namespace abstrata {

struct PlotPoint {
  double x = 0;
  double y = 0;
  double error = NAN;    ///< Of y.
  std::set<Flag> flags;  ///< A flagged point gets an open symbol.
  double upper = NAN;    ///< In a band, whose lower edge is y.
};

enum class Mark {
  measure,  ///< Symbols with error bars, joined by a line.
  control,  ///< The same with a dashed line.
  band,     ///< Shaded from each y to its `upper`.
  line,
  dashes,
  dots,
  bars,
  spikes,
  level,    ///< A dashed line across the panel, at the y of its one point.
  upright,  ///< A dashed line up the panel, at the x of its one point.
};

/// Styles below this number differ both in colour and in symbol.
constexpr size_t distinct_styles = 6;
/// Black, for theory and models.
constexpr size_t theory_style = 6;

struct Trace {
  std::string label;  ///< The legend lists each label once, so like labels must look alike.
  Mark mark = Mark::measure;
  size_t style = 0;
  std::vector<PlotPoint> points;
};

struct Axis {
  std::string label;
  enum class Kind { real, whole, logarithmic } kind = Kind::real;
  std::vector<double> includes;    ///< Values in view, besides the points'.
  std::vector<std::string> names;  ///< Of the positions 1, 2, ...
};

/// Cells by colour: row 1 is at the top, and column 1 at the left.
struct Picture {
  Matrix<float> values;
  std::string label;      ///< Of the colour bar.
  bool is_signed = true;  ///< Otherwise the values are from 0 to 1.
  size_t tile_width = 0;  ///< For a sheet of images, which has no axes.
  size_t tile_height = 0;
};

struct Panel {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Trace> traces;
  std::optional<Picture> picture;  ///< In place of traces.
  std::vector<Panel> insets;       ///< At most one. It takes the top right quarter.
};

struct Figure {
  std::string name;  ///< Of its files.
  std::string title;
  std::string caption;
  std::vector<Panel> panels;
  size_t columns = 2;       ///< At most: panels with many names get a line each.
  bool opens_page = false;  ///< Only the first figure may. It is also drawn stacked, for phones.
};

/// Whether it is a line across or up its panel.
bool is_guide(const Trace& trace);

/// Adds `figure` to `figures`, less the points that its axes cannot show and all that is then
/// empty, unless that is everything.
void add_figure(std::vector<Figure>& figures, Figure figure);

/// "a" for the first panel.
std::string panel_letter(size_t index);

/// "undersampled", or several with spaces between.
std::string flag_names(const std::set<Flag>& flags);

/// A row for each point, and for each cell of a picture.
std::string figure_csv(const Figure& figure);

}  // namespace abstrata
