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

size_t read_null_draws(const Settings& table, const std::string& key, int64_t fallback,
                       bool optional) {
  const auto draws = static_cast<size_t>(table.integer(key, fallback, {0, 1'000'000}));
  if (draws < least_null_draws && !(optional && draws == 0)) {
    table.reject(key, fmt::format("{} cannot give a test at 5%. Give at least {}{}.", draws,
                                  least_null_draws, optional ? ", or 0 for none" : ""));
  }
  return draws;
}

void reserve_spectrum_outputs(Capacity& capacity, size_t columns, const SpectrumOptions& options) {
  capacity.scalars += 4 + options.components;
  capacity.arrays["eigenvalues"] = {Element::float64, {columns}};
  capacity.arrays["components"] = {Element::float64, {options.components, columns}};
  capacity.arrays["marchenko_pastur"] = {Element::float64, {marchenko_pastur_points, 2}};
  if (options.shuffles > 0) capacity.arrays["null_tops"] = {Element::float64, {options.shuffles}};
}

void add_spectrum_outputs(Outputs& outputs, const std::string& family, const Spectrum& spectrum,
                          const Scaling& scaling) {
  const double variance = scaling.unit * scaling.unit;
  const auto in_own_unit = [variance](std::vector<double> values) {
    for (double& value : values) value *= variance;
    return Array(values);
  };
  const double r = spectrum.noise_level();
  std::vector<Scalar>& scalars = outputs.scalars;
  scalars.push_back({family + ".r", r});
  scalars.push_back({family + ".edge", upper_edge(r) * variance});
  scalars.push_back(
      {family + ".signals", static_cast<double>(spectrum.count_above(upper_edge(r)))});
  if (!spectrum.null_tops.empty()) {
    scalars.push_back({family + ".threshold", spectrum.threshold() * variance});
    outputs.arrays["null_tops"] = in_own_unit(spectrum.null_tops);
  }
  for (size_t k = 0; k < spectrum.components.rows; ++k) {
    scalars.push_back({family + ".eigenvalue", spectrum.eigenvalues[k] * variance, NAN, Flag::none,
                       std::to_string(k + 1)});
  }
  outputs.arrays["eigenvalues"] = in_own_unit(spectrum.eigenvalues);
  outputs.arrays["components"] = Array(spectrum.components);
  outputs.arrays["marchenko_pastur"] = Array(marchenko_pastur_curve(r, variance));
}

Array series_array(const Matrix<double>& rows_by_series) {
  Matrix<float> series(rows_by_series.columns, rows_by_series.rows);
  for (size_t row = 0; row < rows_by_series.rows; ++row) {
    for (size_t k = 0; k < series.rows; ++k)
      series(k, row) = static_cast<float>(rows_by_series(row, k));
  }
  return Array(series);
}

}  // namespace abstrata
