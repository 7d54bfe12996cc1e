#include "report/figures/eigenvalue_panels.h"

#include <algorithm>

#include "plot/shapes.h"

namespace abstrata {
namespace {

/// A density over all the eigenvalues, from `low` to `high`.
std::vector<PlotPoint> eigenvalue_histogram(const std::vector<double>& eigenvalues, double low,
                                            double high) {
  const auto count = static_cast<double>(eigenvalues.size());
  std::vector<PlotPoint> bins(static_cast<size_t>(std::clamp(2 * std::sqrt(count), 8., 50.)));
  const double width = (high - low) / static_cast<double>(bins.size());
  for (size_t i = 0; i < bins.size(); ++i) bins[i].x = low + (i + 0.5) * width;
  for (const double value : eigenvalues) {
    if (value < low || value > high) continue;
    bins[std::min(bins.size() - 1, static_cast<size_t>((value - low) / width))].y +=
        1 / (count * width);
  }
  return bins;
}

}  // namespace

std::vector<Panel> eigenvalue_panels(const PooledEntry& entry, const Eigenvalues& stored,
                                     const std::string& title, bool of_covariance) {
  std::vector<double> eigenvalues = entry.vector(stored.eigenvalues);
  if (eigenvalues.empty()) return {};
  const std::string label = of_covariance ? "Eigenvalue (data's unit²)" : "Eigenvalue";
  const double edge = entry.scalar(stored.edge).value;
  const double threshold = entry.scalar(stored.threshold).value;
  const Matrix<double> curve = entry.matrix(stored.marchenko_pastur);
  std::vector<PlotPoint> law(curve.rows);
  for (size_t i = 0; i < law.size(); ++i) law[i] = {curve(i, 0), curve(i, 1)};
  // With more columns than rows, the rest are 0 but for rounding.
  std::ranges::replace_if(
      eigenvalues, [&](double value) { return value < 1e-6 * edge; }, -1);
  const double low = std::clamp(eigenvalues.back(), 0., law.front().x);
  const double high = std::clamp(eigenvalues.front(), edge, 2 * edge);
  // Near r = 1 the law diverges at 0, which would flatten all the rest.
  const double highest_density = 8 / (edge - law.front().x);
  std::erase_if(law, [&](const PlotPoint& point) { return point.y > highest_density; });

  const Trace at_edge{"Marchenko-Pastur edge", Mark::level, theory_style, {{NAN, edge}}};
  const std::string threshold_label = "5% threshold of noise";
  return {{title,
           {.label = label, .includes = {low, high}},
           {"Density"},
           {{"observed", Mark::bars, 0, eigenvalue_histogram(eigenvalues, low, high)},
            {"Marchenko-Pastur law", Mark::line, theory_style, law},
            {threshold_label, Mark::upright, 1, {{threshold, NAN}}}}},
          {title,
           {"Rank", eigenvalues.size() > 30 ? Axis::Kind::logarithmic : Axis::Kind::whole},
           {label, Axis::Kind::logarithmic},
           {at_edge,
            {threshold_label, Mark::level, 1, {{NAN, threshold}}},
            {"observed", eigenvalues.size() > 30 ? Mark::dots : Mark::measure, 0,
             counted_points(eigenvalues, 1)}}}};
}

}  // namespace abstrata
