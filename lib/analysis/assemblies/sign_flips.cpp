#include "analysis/assemblies/sign_flips.h"

#include <algorithm>
#include <cmath>

#include "analysis/algebra/eigenpairs.h"
#include "analysis/algebra/outer_products.h"
#include "analysis/scores/long_work.h"

namespace abstrata {
namespace {

constexpr size_t most_flipped_stretches = 8;

/// Row i (i - 1) / 2 + j, for j < i, holds each stretch's term in the correlation of the columns i
/// and j. Their mean is cut down to three standard errors.
Matrix<float> terms_by_stretch(const Matrix<float>& columns, Checkpoint& checkpoint) {
  const size_t size = columns.columns;
  const size_t stretches = std::min(most_flipped_stretches, columns.rows);
  Matrix<float> terms(size * (size - 1) / 2, stretches);
  for (size_t stretch = 0; stretch < stretches; ++stretch) {
    checkpoint.heed_stop();
    const size_t start = stretch * columns.rows / stretches;
    const size_t end = (stretch + 1) * columns.rows / stretches;
    const auto fill = [&](size_t first, BandedBlock<float>& block) {
      for (size_t k = 0; k < block.count(); ++k)
        block.set_vector(k, columns.row(start + first + k));
    };
    Checkpoint unsaved;
    const Matrix<double> products =
        sum_outer_products<float>(size, end - start, (end - start) * stretches, fill, unsaved);
    for (size_t i = 1, pair = 0; i < size; ++i) {
      for (size_t j = 0; j < i; ++j) terms(pair++, stretch) = static_cast<float>(products(i, j));
    }
  }
  const auto count = static_cast<float>(stretches);
  for (size_t pair = 0; pair < terms.rows; ++pair) {
    float mean = 0;
    for (const float term : terms.row(pair)) mean += term / count;
    float squares = 0;
    for (const float term : terms.row(pair)) squares += (term - mean) * (term - mean);
    const float by_chance = 3 * std::sqrt(squares / count / (count - 1));
    for (float& term : terms.row(pair)) term -= mean - std::clamp(mean, -by_chance, by_chance);
  }
  return terms;
}

Matrix<double> flipped_correlations(const Matrix<float>& terms, size_t size, Random random) {
  Matrix<float> signs(size, terms.columns);
  for (float& sign : signs.values) sign = random.bernoulli(0.5) ? 1 : -1;
  Matrix<double> correlations(size, size);
  for (size_t i = 0, pair = 0; i < size; ++i) {
    for (size_t j = 0; j < i; ++j, ++pair) {
      float sum = 0;
      for (size_t k = 0; k < terms.columns; ++k) sum += signs(i, k) * signs(j, k) * terms(pair, k);
      correlations(i, j) = sum;
    }
    correlations(i, i) = 1;
  }
  return correlations;
}

}  // namespace

std::vector<double> flipped_top_eigenvalues(const Matrix<float>& columns, size_t count,
                                            RandomKey key, Checkpoint& checkpoint) {
  std::vector<double> tops(count);
  size_t done = 0;
  const auto tracked = checkpoint.track("flipped tops", tops, done);
  const Matrix<float> terms = terms_by_stretch(columns, checkpoint);
  const size_t size = columns.columns;
  const auto draw = [&](size_t index, size_t /*worker*/, Checkpoint& own) {
    const Matrix<double> flipped = flipped_correlations(terms, size, Random(key.with(index)));
    tops[index] = top_eigenpair(flipped, own, 1e-6).values[0];
  };
  make_draws(done, count, 12 * size * size, checkpoint, draw, [&](size_t end) { done = end; });
  return tops;
}

}  // namespace abstrata
