#include "analysis/spectrum/priors.h"

#include <algorithm>
#include <cmath>

#include "analysis/held_out.h"
#include "analysis/spectrum/eigenpairs.h"
#include "analysis/spectrum/prior_ascent.h"
#include "analysis/spectrum/products.h"
#include "analysis/spectrum/vectors.h"

namespace abstrata {
namespace {

Samples sample_rows_at(const BitMatrix& bits, std::span<const size_t> rows) {
  return select_rows(bits, rows);
}

template <class T>
Samples sample_rows_at(const Matrix<T>& samples, std::span<const size_t> rows) {
  Matrix<T> part(rows.size(), samples.columns);
  for (size_t i = 0; i < rows.size(); ++i) std::ranges::copy(samples.row(rows[i]), &part(i, 0));
  return part;
}

/// The covariance of some rows about their own mean, in the columns and unit of `whole`.
Matrix<double> covariance_of_part(const Samples& samples, const Scaling& whole,
                                  std::span<const size_t> rows, Checkpoint& checkpoint) {
  const Samples part =
      std::visit([&](const auto& all) { return sample_rows_at(all, rows); }, samples);
  Scaling scaling = scaling_of(part, SecondMoment::correlation);
  scaling.kept = whole.kept;
  scaling.scale = whole.scale;
  return column_products(part, scaling, checkpoint);
}

std::vector<double> strengths_to_try(Prior prior, size_t rows) {
  if (prior == Prior::large_entries) return {0, 0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 4};
  // The sparse prior zeroes the entries of C e below half its strength, and their noise is
  // 1 / sqrt(rows).
  std::vector<double> strengths{0, 1, 2, 3, 4, 5, 6, 8, 12};
  for (double& strength : strengths) strength /= std::sqrt(static_cast<double>(rows));
  return strengths;
}

/// Fills in the held-out variance at each strength, and takes the strength where it is highest.
void choose_prior_strength(const Samples& samples, const Scaling& scaling,
                           const PriorOptions& options, RandomKey key, Checkpoint& checkpoint,
                           PriorComponent& result) {
  const RowSplit split = split_rows(row_count(samples), options.recording, key);
  Matrix<double> fitted;
  Matrix<double> held_out;
  Eigenpairs plain;
  const auto tracked = checkpoint.track("prior strength", fitted, held_out, plain);
  if (fitted.rows == 0) fitted = covariance_of_part(samples, scaling, split.fitted, checkpoint);
  if (held_out.rows == 0)
    held_out = covariance_of_part(samples, scaling, split.held_out, checkpoint);
  if (plain.values.empty()) plain = top_eigenpair(fitted, checkpoint);
  const std::vector<double> strengths = strengths_to_try(options.prior, split.fitted.size());
  while (result.held_out.size() < strengths.size()) {
    const std::vector<double> direction = maximise_under_prior(
        fitted, plain.vectors.row(0), options.prior, strengths[result.held_out.size()], checkpoint);
    result.held_out.push_back(variance_along(held_out, direction) * scaling.unit * scaling.unit);
  }
  result.strengths = strengths;
  result.strength = strengths[std::ranges::max_element(result.held_out) - result.held_out.begin()];
}

}  // namespace

const std::vector<std::string>& prior_names() {
  static const std::vector<std::string> names{"non-negative", "sparse", "large-entries"};
  return names;
}

Prior prior_named(const std::string& name) {
  return static_cast<Prior>(std::ranges::find(prior_names(), name) - prior_names().begin());
}

PriorComponent top_component_under(const Samples& samples, const PriorOptions& options,
                                   RandomKey key, Checkpoint& checkpoint) {
  const Scaling scaling = scaling_of(samples, SecondMoment::covariance);
  PriorComponent result{.strength = options.strength.value_or(0)};
  Matrix<double> covariance;
  Eigenpairs plain;
  const auto tracked = checkpoint.track("prior", result, covariance, plain);
  if (options.chooses_strength() && result.strengths.empty()) {
    choose_prior_strength(samples, scaling, options, key, checkpoint, result);
  }
  if (covariance.rows == 0) covariance = column_products(samples, scaling, checkpoint);
  if (plain.values.empty()) plain = top_eigenpair(covariance, checkpoint);
  Matrix<double> best(1, covariance.rows);
  best.values = maximise_under_prior(covariance, plain.vectors.row(0), options.prior,
                                     result.strength, checkpoint);
  make_largest_positive(best.values);
  result.variance = variance_along(covariance, best.values) * scaling.unit * scaling.unit;
  result.component = scaling.widened(best).values;
  return result;
}

}  // namespace abstrata
