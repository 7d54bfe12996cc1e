#include "analysis/spectrum/priors.h"

#include <algorithm>
#include <cmath>

#include "analysis/algebra/eigenpairs.h"
#include "analysis/algebra/vectors.h"
#include "analysis/scores/long_work.h"
#include "analysis/scores/products.h"
#include "analysis/spectrum/prior_ascent.h"
#include "statistics/held_out.h"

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

/// `lower` with its lower triangle copied to the upper one, in tiles that stay in the cache.
Matrix<double> made_symmetric(Matrix<double> lower) {
  constexpr size_t tile = 32;
  for (size_t top = 0; top < lower.rows; top += tile) {
    const size_t bottom = std::min(top + tile, lower.rows);
    for (size_t j = 0; j < bottom; ++j) {
      for (size_t i = std::max(top, j + 1); i < bottom; ++i) lower(j, i) = lower(i, j);
    }
  }
  return lower;
}

/// The covariance of some rows about their own mean, in the columns and unit of `whole`.
Matrix<double> covariance_of_part(const Samples& samples, const Scaling& whole,
                                  std::span<const size_t> rows, Checkpoint& checkpoint) {
  const Samples part =
      std::visit([&](const auto& all) { return sample_rows_at(all, rows); }, samples);
  checkpoint.heed_stop();
  Scaling scaling = scaling_of(part, SecondMoment::correlation);
  scaling.kept = whole.kept;
  scaling.scale = whole.scale;
  return made_symmetric(column_products(part, scaling, checkpoint));
}

/// The covariance of all rows, from those of the two parts and the distance between their means.
Matrix<double> pooled_covariance(const Samples& samples, const Scaling& scaling,
                                 const RowSplit& split, Matrix<double> fitted,
                                 const Matrix<double>& held_out) {
  const auto held_rows = static_cast<double>(split.held_out.size());
  const double share = held_rows / static_cast<double>(row_count(samples));
  std::vector<double> scores(column_count(samples));
  std::vector<double> mean(fitted.rows);
  for (const size_t row : split.held_out) {
    score_row<double>(samples, scaling, row, 0, scores);
    for (size_t i = 0; i < mean.size(); ++i) mean[i] += scores[scaling.kept[i]];
  }
  for (double& entry : mean) entry *= std::sqrt(share / (1 - share)) / held_rows;
  for (size_t i = 0; i < mean.size(); ++i) {
    for (size_t j = 0; j < mean.size(); ++j) {
      fitted(i, j) += share * (held_out(i, j) - fitted(i, j)) + mean[i] * mean[j];
    }
  }
  return fitted;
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
/// Returns the covariance of all rows, which it has nearly for free.
Matrix<double> choose_prior_strength(const Samples& samples, const Scaling& scaling,
                                     const PriorOptions& options, RandomKey key,
                                     Checkpoint& checkpoint, PriorComponent& result) {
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
  return pooled_covariance(samples, scaling, split, std::move(fitted), held_out);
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
    covariance = choose_prior_strength(samples, scaling, options, key, checkpoint, result);
  }
  if (covariance.rows == 0)
    covariance = made_symmetric(column_products(samples, scaling, checkpoint));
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
