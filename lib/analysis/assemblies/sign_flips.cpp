#include "analysis/assemblies/sign_flips.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "analysis/algebra/eigenpairs.h"
#include "analysis/algebra/stretch_products.h"
#include "analysis/scores/long_work.h"
#include "statistics/estimate.h"

namespace abstrata {
namespace {

constexpr size_t most_flipped_stretches = 8;

/// The `products_by_stretch`, with each pair's mean term cut down to three standard errors.
Matrix<float> terms_by_chance(const Matrix<float>& columns, std::span<const size_t> shifts,
                              Checkpoint& checkpoint) {
  const size_t stretches = std::min(most_flipped_stretches, columns.rows);
  const auto fill = [&](size_t first, BandedBlock<float>& block) {
    std::vector<float> row(columns.columns);
    for (size_t k = 0; k < block.count(); ++k) {
      for (size_t i = 0; i < row.size(); ++i) {
        const size_t bin = first + k + shifts[i];
        row[i] = columns(bin < columns.rows ? bin : bin - columns.rows, i);
      }
      block.set_vector(k, row);
    }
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

std::vector<double> tops_under_flips(const Matrix<float>& columns, std::span<const size_t> shifts,
                                     size_t count, RandomKey key, Checkpoint& checkpoint) {
  std::vector<double> tops(count);
  size_t done = 0;
  Matrix<float> terms;
  const auto tracked = checkpoint.track("flipped tops", tops, done, terms);
  if (terms.rows == 0) terms = terms_by_chance(columns, shifts, checkpoint);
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

}  // namespace

std::vector<double> flipped_top_eigenvalues(const Matrix<float>& columns,
                                            std::span<const double> shifted_tops, RandomKey key,
                                            Checkpoint& checkpoint) {
  // Each part cuts at other places, so that no burst is cut in all draws.
  constexpr size_t parts = 4;
  const size_t count = (shifted_tops.size() + parts - 1) / parts;
  std::vector<double> tops;
  std::vector<double> of_shifted;
  const auto tracked = checkpoint.track("flipped parts", tops, of_shifted);
  const auto add = [&](std::vector<double>& to, std::span<const size_t> shifts, RandomKey own) {
    std::ranges::copy(tops_under_flips(columns, shifts, count, own, checkpoint),
                      std::back_inserter(to));
  };
  std::vector<size_t> shifts(columns.columns);
  while (tops.size() < parts * count) {
    std::ranges::fill(shifts,
                      tops.size() / count * columns.rows / (parts * most_flipped_stretches));
    add(tops, shifts, key.with(tops.size()));
  }
  while (of_shifted.size() < parts * count) {
    Random random(key.with("shifted").with(of_shifted.size()));
    for (size_t& shift : shifts) shift = random.below(columns.rows);
    add(of_shifted, shifts, key.with(random.bits()));
  }
  const double kept = mean_with_error(of_shifted).value - 1;
  const double whole = mean_with_error(shifted_tops).value - 1;
  // Shifts part the drifts from the shared gain, so cutting costs the real columns somewhat more.
  const double factor = kept > 0 ? std::pow(std::max(whole / kept, 1.0), 1.25) : 1;
  tops.resize(shifted_tops.size());
  for (double& top : tops) top = 1 + factor * (top - 1);
  return tops;
}

}  // namespace abstrata
