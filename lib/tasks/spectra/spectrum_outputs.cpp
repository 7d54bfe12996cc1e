#include "tasks/spectra/spectrum_outputs.h"

#include <numbers>

#include "analysis/spectrum/theory.h"

namespace abstrata {
namespace {

constexpr size_t marchenko_pastur_points = 201;

/// Eigenvalue and density, with the points crowded at the ends, where the curve is steep.
Matrix<double> marchenko_pastur_curve(double r, double variance) {
  Matrix<double> curve(marchenko_pastur_points, 2);
  for (size_t i = 0; i < curve.rows; ++i) {
    const double along = (1 - std::cos(std::numbers::pi * i / (curve.rows - 1))) / 2;
    const double eigenvalue = std::lerp(lower_edge(r), upper_edge(r), along);
    curve(i, 0) = eigenvalue * variance;
    curve(i, 1) = marchenko_pastur_density(eigenvalue, r) / variance;
  }
  return curve;
}

}  // namespace

void require_null_draws(const Settings& table, const std::string& key, size_t draws,
                        bool optional) {
  if (draws >= least_null_draws || (optional && draws == 0)) return;
  table.reject(key, fmt::format("{} cannot give a test at 5%. Give at least {}{}.", draws,
                                least_null_draws, optional ? ", or 0 for none" : ""));
}

void reserve_spectrum_outputs(Capacity& capacity, const Eigenvalues& stored, size_t columns,
                              const SpectrumOptions& options) {
  capacity.arrays.insert({stored.eigenvalues.room({columns}),
                          stored.components.room({options.components, columns}),
                          stored.marchenko_pastur.room({marchenko_pastur_points, 2})});
  if (options.shuffles > 0) capacity.arrays.insert(stored.null_tops.room({options.shuffles}));
}

void add_spectrum_outputs(Outputs& outputs, const Eigenvalues& stored, const Spectrum& found,
                          const Scaling& scaling) {
  const double variance = scaling.unit * scaling.unit;
  const auto in_own_unit = [variance](std::vector<double> values) {
    for (double& value : values) value *= variance;
    return values;
  };
  const double r = found.noise_level();
  std::vector<Scalar>& scalars = outputs.scalars;
  scalars.insert(scalars.end(), {stored.r(r), stored.edge(upper_edge(r) * variance),
                                 stored.signals(found.count_above(upper_edge(r)))});
  if (!found.null_tops.empty()) {
    scalars.push_back(stored.threshold(found.threshold() * variance));
    outputs.arrays.insert(stored.null_tops(in_own_unit(found.null_tops)));
  }
  for (size_t k = 0; k < found.components.rows; ++k) {
    scalars.push_back(stored.eigenvalue.at(k + 1, found.eigenvalues[k] * variance));
  }
  outputs.arrays.insert({stored.eigenvalues(in_own_unit(found.eigenvalues)),
                         stored.components(found.components),
                         stored.marchenko_pastur(marchenko_pastur_curve(r, variance))});
}

Matrix<float> as_series(const Matrix<double>& rows_by_series) {
  Matrix<float> series(rows_by_series.columns, rows_by_series.rows);
  for (size_t row = 0; row < rows_by_series.rows; ++row) {
    for (size_t k = 0; k < series.rows; ++k)
      series(k, row) = static_cast<float>(rows_by_series(row, k));
  }
  return series;
}

}  // namespace abstrata
