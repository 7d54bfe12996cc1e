#include "analysis/assemblies/sign_flips.h"

#include <algorithm>
#include <cmath>

#include "analysis/algebra/eigenpairs.h"
#include "analysis/algebra/stretch_products.h"
#include "analysis/scores/long_work.h"

namespace abstrata {
namespace {

constexpr size_t most_flipped_stretches = 8;

/// The `products_by_stretch`, with each pair's mean term cut down to three standard errors.
Matrix<float> terms_by_chance(const Matrix<float>& columns, Checkpoint& checkpoint) {
  const size_t stretches = std::min(most_flipped_stretches, columns.rows);
  const auto fill = [&](size_t first, BandedBlock<float>& block) {
    for (size_t k = 0; k < block.count(); ++k) block.set_vector(k, columns.row(first + k));
  };
  Matrix<float> terms =
      products_by_stretch(columns.columns, columns.rows, stretches, fill, checkpoint);
  const auto count = static_cast<float>(stretches);
  for (size_t pair = 0; pair < terms.columns; ++pair) {
    float mean = 0;
    for (size_t k = 0; k < stretches; ++k) mean += terms(k, pair) / count;
    float squares = 0;
    for (size_t k = 0; k < stretches; ++k)
      squares += (terms(k, pair) - mean) * (terms(k, pair) - mean);
    const float by_chance = 3 * std::sqrt(squares / count / (count - 1));
    const float beyond = mean - std::clamp(mean, -by_chance, by_chance);
    for (size_t k = 0; k < stretches; ++k) terms(k, pair) -= beyond;
  }
  return terms;
}

}  // namespace

std::vector<double> flipped_top_eigenvalues(const Matrix<float>& columns, size_t count,
                                            RandomKey key, Checkpoint& checkpoint) {
  std::vector<double> tops(count);
  size_t done = 0;
  Matrix<float> terms;
  const auto tracked = checkpoint.track("flipped tops", tops, done, terms);
  if (terms.rows == 0) terms = terms_by_chance(columns, checkpoint);
  const size_t size = columns.columns;
  const auto draw = [&](size_t index, size_t /*worker*/, Checkpoint& own) {
    Random random(key.with(index));
    Matrix<float> signs(terms.rows, size);
    for (size_t i = 0; i < size; ++i) {
      for (size_t k = 0; k < signs.rows; ++k) signs(k, i) = random.bernoulli(0.5) ? 1 : -1;
    }
    tops[index] = top_eigenpair(products_under_signs(terms, signs), own, 1e-6).values[0];
  };
  make_draws(done, count, 12 * size * size, checkpoint, draw, [&](size_t end) { done = end; });
  return tops;
}

}  // namespace abstrata
