#include "plot/shapes.h"

#include <algorithm>

#include "plot/scale.h"

namespace abstrata {

std::vector<PlotPoint> counted_points(std::span<const double> heights, double first) {
  std::vector<PlotPoint> points;
  for (const double height : heights) points.push_back({first + points.size(), height});
  return points;
}

std::vector<PlotPoint> paired_points(std::span<const double> x, std::span<const double> y,
                                     size_t most) {
  std::vector<PlotPoint> points(std::min(most, x.size()));
  for (size_t i = 0; i < points.size(); ++i) {
    const size_t chosen = i * x.size() / points.size();
    points[i] = {x[chosen], y[chosen]};
  }
  return points;
}

Picture image_sheet(const Picture& rows, size_t image_width, size_t across) {
  const Matrix<float>& images = rows.values;
  const size_t height = images.columns / image_width;
  across = std::clamp<size_t>(images.rows, 1, across);
  const size_t down = (images.rows + across - 1) / across;
  Picture sheet{Matrix<float>(down * height, across * image_width, NAN), rows.label, rows.is_signed,
                image_width, height};
  for (size_t image = 0; image < images.rows; ++image) {
    for (size_t pixel = 0; pixel < images.columns; ++pixel) {
      sheet.values(image / across * height + pixel / image_width,
                   image % across * image_width + pixel % image_width) = images(image, pixel);
    }
  }
  return sheet;
}

Panel column_weights_panel(std::string title, std::span<const double> weights, Axis columns) {
  columns.kind = Axis::Kind::whole;
  columns.includes = {0.7, weights.size() + 0.3};
  return {std::move(title),
          std::move(columns),
          {"Weight"},
          {{"", weights.size() > 100 ? Mark::spikes : Mark::bars, 0, counted_points(weights, 1)}}};
}

Panel counts_panel(std::string title, std::string counted, const std::vector<double>& observed,
                   std::vector<double> model) {
  double least = 1;
  for (const double share : observed) least = share > 0 ? std::min(least, share) : least;
  std::ranges::replace_if(
      model, [&](double share) { return share < least / 100; }, 0);
  return {std::move(title),
          {std::move(counted), Axis::Kind::whole},
          {"Share of rows", Axis::Kind::logarithmic},
          {{"fitted model", Mark::line, theory_style, counted_points(model, 0)},
           {"observed", observed.size() > 40 ? Mark::dots : Mark::measure, 0,
            counted_points(observed, 0)}}};
}

Panel with_level(Panel panel, double level, std::string label) {
  panel.traces.insert(panel.traces.begin(),
                      {std::move(label), Mark::level, theory_style, {{NAN, level}}});
  return panel;
}

void share_heights(const std::vector<Panel*>& panels) {
  std::vector<double> heights{0};
  for (const Panel* panel : panels) {
    heights.insert(heights.end(), panel->y.includes.begin(), panel->y.includes.end());
    for (const double height : heights_in(*panel)) heights.push_back(height);
  }
  for (Panel* panel : panels) panel->y.includes = heights;
}

void add_inset(Panel& panel, Panel inset) {
  panel.insets = {std::move(inset)};
  const std::vector<double> layers = positions_in(panel);
  if (layers.empty()) return;
  const auto [first, last] = std::ranges::minmax(layers);
  for (const double height : heights_in(panel, std::floor(std::lerp(first, last, 0.45))))
    panel.y.includes.push_back(2 * height);
}

}  // namespace abstrata
