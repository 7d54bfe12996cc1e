#include "analysis/algebra/turned_products.h"

#include <algorithm>

namespace abstrata {
namespace {

/// The entry `distance` below (i, i), round the end, as the lower triangle holds it.
auto& entry_below(auto& lower, size_t i, size_t distance) {
  return i + distance < lower.rows ? lower(i + distance, i) : lower(i, i + distance - lower.rows);
}

}  // namespace

Matrix<float> products_by_group(size_t size, size_t vectors, size_t groups,
                                const FillBlock<float>& fill, Checkpoint& checkpoint) {
  Matrix<float> terms(groups, (size / 2 + 1) * size);
  size_t done = 0;
  const auto tracked = checkpoint.track("products by group", terms, done);
  for (; done < groups; ++done) {
    const size_t start = done * vectors / groups;
    Matrix<double> products = sum_outer_products<float>(
        size, (done + 1) * vectors / groups - start, size,
        [&](size_t first, BandedBlock<float>& block) { fill(start + first, block); }, checkpoint);
    for (size_t distance = 0, next = 0; distance <= size / 2; ++distance) {
      for (size_t i = 0; i < size; ++i) {
        terms(done, next++) = static_cast<float>(entry_below(products, i, distance));
      }
    }
  }
  return terms;
}

Matrix<double> products_under_turns(const Matrix<float>& terms, size_t size,
                                    std::span<const size_t> turns) {
  Matrix<double> products(size, size);
  std::vector<float> diagonal(size);
  const auto add = [](float* sums, const float* values, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) sums[i] += values[i];
  };
  for (size_t distance = 0; distance <= size / 2; ++distance) {
    std::ranges::fill(diagonal, 0);
    for (size_t group = 0; group < terms.rows; ++group) {
      const float* const own = terms.row(group).data() + distance * size;
      add(diagonal.data(), own + turns[group], size - turns[group]);
      add(diagonal.data() + size - turns[group], own, turns[group]);
    }
    for (size_t i = 0; i < size; ++i) entry_below(products, i, distance) = diagonal[i];
  }
  return products;
}

}  // namespace abstrata
