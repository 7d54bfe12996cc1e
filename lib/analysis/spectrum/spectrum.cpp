#include "analysis/spectrum/spectrum.h"

#include <algorithm>
#include <numeric>

#include "analysis/algebra/vectors.h"
#include "analysis/scores/products.h"
#include "analysis/spectrum/theory.h"
#include "kernels/floats/dense.h"

namespace abstrata {
namespace {

/// The relative accuracy of eigenvalues from samples in single precision.
constexpr double eigenvalue_rounding = 1e-6;

Eigenpairs decompose_products(const auto& make_products, size_t count, Checkpoint& checkpoint) {
  Matrix<double> products;
  const auto tracked = checkpoint.track("decomposed products", products);
  if (products.rows == 0) products = make_products();
  Eigenpairs pairs = decompose_symmetric(products, std::min(count, products.rows), checkpoint);
  for (double& value : pairs.values) value = std::max(value, 0.0);
  return pairs;
}

/// The components that belong to eigenpairs of the smaller products.
Matrix<double> components_of(const Samples& samples, const Scaling& scaling, Eigenpairs& pairs,
                             Checkpoint& checkpoint) {
  Matrix<double> components;
  if (scaling.kept.size() <= row_count(samples)) {
    components = scaling.widened(pairs.vectors);
  } else {
    // Wide samples are decomposed over their rows, whose eigenvectors say how to combine them.
    const double least =
        std::holds_alternative<Matrix<float>>(samples) ? eigenvalue_rounding : 1e-12;
    Matrix<double>& weights = pairs.vectors;
    while (weights.rows > 0 && pairs.values[weights.rows - 1] <= least * pairs.values[0])
      --weights.rows;
    components = combine_scores(samples, scaling, weights, checkpoint);
    for (size_t row = 0; row < components.rows; ++row) make_unit(components.row(row));
  }
  for (size_t row = 0; row < components.rows; ++row) make_largest_positive(components.row(row));
  return components;
}

/// `values` are in falling order, and have the mean `mean`.
double distance_from_marchenko_pastur(std::span<const double> values, double mean, double r) {
  const auto count = static_cast<double>(values.size());
  double distance = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double share_above = 1 - marchenko_pastur_share(values[i] / mean, r);
    distance = std::max(distance, std::abs(share_above - (i + 0.5) / count) + 0.5 / count);
  }
  return distance;
}

}  // namespace

double Spectrum::noise_level() const {
  return static_cast<double>(eigenvalues.size()) / static_cast<double>(rows);
}

size_t Spectrum::count_above(double level) const {
  return std::ranges::count_if(
      eigenvalues, [level](double value) { return value > level * (1 + eigenvalue_rounding); });
}

double Spectrum::threshold() const {
  return null_tops.empty() ? upper_edge(noise_level()) : null_threshold(null_tops);
}

Spectrum measure_spectrum(const Samples& samples, const Scaling& scaling,
                          const SpectrumOptions& options, RandomKey key, Checkpoint& checkpoint) {
  Spectrum spectrum{row_count(samples)};
  const auto tracked = checkpoint.track("spectrum", spectrum);
  if (spectrum.eigenvalues.empty()) {
    Eigenpairs pairs =
        decompose_products([&] { return smaller_products(samples, scaling, checkpoint); },
                           options.components, checkpoint);
    // Centring takes one dimension of wide samples.
    if (scaling.kept.size() > spectrum.rows) pairs.values.back() = 0;
    spectrum.components = components_of(samples, scaling, pairs, checkpoint);
    spectrum.eigenvalues = std::move(pairs.values);
    spectrum.eigenvalues.resize(scaling.kept.size());
  }
  spectrum.null_tops = null_top_eigenvalues(samples, scaling, options.rearrangement,
                                            options.shuffles, key, checkpoint);
  return spectrum;
}

Eigenpairs top_component(const Samples& samples, const Scaling& scaling, Checkpoint& checkpoint) {
  Matrix<double> products;
  const auto tracked = checkpoint.track("top component", products);
  if (products.rows == 0) products = smaller_products(samples, scaling, checkpoint);
  Eigenpairs top = top_eigenpair(products, checkpoint, 1e-13);
  top.vectors = components_of(samples, scaling, top, checkpoint);
  return top;
}

SpikedFit fit_spiked_model(const Spectrum& spectrum) {
  const size_t signals = spectrum.count_above(spectrum.threshold());
  const size_t rank = std::min(spectrum.eigenvalues.size(), spectrum.rows - 1);
  if (signals >= rank) return {};
  // Each signal takes a dimension from both the columns and the rows.
  const auto columns = static_cast<double>(spectrum.eigenvalues.size() - signals);
  const auto rows = static_cast<double>(spectrum.rows - 1 - signals);
  const auto bulk = std::span(spectrum.eigenvalues).subspan(signals, rank - signals);
  const double sum = std::accumulate(bulk.begin(), bulk.end(), 0.0);
  if (sum <= eigenvalue_rounding * columns) return {};

  SpikedFit fit;
  fit.noise = sum / columns * static_cast<double>(spectrum.rows - 1) / rows;
  const auto count = static_cast<double>(bulk.size());
  fit.bulk_distance =
      distance_from_marchenko_pastur(bulk, sum / count, count / std::max(rows, columns));
  // Eigenvalues repel each other, so those of noise stray by only a few places from the law.
  fit.bulk_fits = fit.bulk_distance <= 0.03 + 2.5 / count;
  for (const double eigenvalue : std::span(spectrum.eigenvalues).first(signals)) {
    fit.strengths.push_back(spiked_strength(eigenvalue / fit.noise, spectrum.noise_level()));
    fit.overlaps.push_back(spiked_overlap(fit.strengths.back(), spectrum.noise_level()));
  }
  return fit;
}

Matrix<double> regularised_precision(const Samples& samples, const Scaling& scaling, double penalty,
                                     Checkpoint& checkpoint) {
  const size_t size = scaling.kept.size();
  Eigenpairs pairs;
  Matrix<double> precision(scaling.scale.size(), scaling.scale.size());
  size_t done = 0;
  const auto tracked = checkpoint.track("precision", pairs, precision, done);
  if (pairs.values.empty()) {
    pairs = decompose_products([&] { return column_products(samples, scaling, checkpoint); }, size,
                               checkpoint);
  }
  // Along a component of variance v, the precision t solves 1 / t - v = 2 penalty t / rows.
  const double floor = std::sqrt(8 * penalty / static_cast<double>(row_count(samples)));
  std::vector<double> precisions;
  for (const double value : pairs.values) {
    const double variance = value * scaling.unit * scaling.unit;
    precisions.push_back(2 / (variance + std::hypot(variance, floor)));
  }
  std::vector<double> factors(size);
  while (done < size) {
    std::vector<double> row(done + 1);
    for (size_t k = 0; k < size; ++k) factors[k] = precisions[k] * pairs.vectors(k, done);
    add_rows(factors, pairs.vectors, 0, row);
    const size_t column = scaling.kept[done++];
    for (size_t i = 0; i < done; ++i) {
      precision(column, scaling.kept[i]) = precision(scaling.kept[i], column) = row[i];
    }
    checkpoint.reach();
  }
  return precision;
}

}  // namespace abstrata
