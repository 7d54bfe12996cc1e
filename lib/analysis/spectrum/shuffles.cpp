#include "analysis/spectrum/shuffles.h"

#include <algorithm>

#include "analysis/random_ones.h"
#include "analysis/spectrum/eigenpairs.h"
#include "analysis/spectrum/products.h"
#include "analysis/spectrum/shared_work.h"

namespace abstrata {
namespace {

/// Bit i of `rotated` becomes bit (i + shift) % size of `words`.
void rotate_bit_row(std::span<const uint64_t> words, size_t size, size_t shift,
                    std::span<uint64_t> rotated) {
  const auto word_at = [&](size_t position) -> uint64_t {
    const size_t word = position / 64;
    const size_t bit = position % 64;
    const uint64_t above = bit != 0 && word + 1 < words.size() ? words[word + 1] << (64 - bit) : 0;
    return (words[word] >> bit) | above;
  };
  size_t position = shift;
  for (uint64_t& word : rotated) {
    if (position >= size) position -= size;
    word = word_at(position);
    if (size - position < 64) word |= words[0] << (size - position);
    position += 64;
  }
  if (size % 64 != 0) rotated.back() &= (uint64_t{1} << (size % 64)) - 1;
}

Samples rearrange_columns(const BitMatrix& bits, Rearrangement rearrangement, RandomKey key) {
  const BitMatrix columns = transposed(bits);
  BitMatrix result(columns.rows(), columns.columns());
  share_if_large(columns.words().size(), columns.rows(), [&](size_t column) {
    Random random(key.with(column));
    if (rearrangement == Rearrangement::shuffle) {
      place_ones_at_random(result.row(column), bits.rows(), count_ones(columns.row(column)),
                           random);
    } else {
      rotate_bit_row(columns.row(column), bits.rows(), random.below(bits.rows()),
                     result.row(column));
    }
  });
  return transposed(result);
}

/// Transposes `rows` x `columns` values, in tiles that stay in the cache.
template <class T>
void copy_transposed(const T* from, size_t from_stride, T* to, size_t to_stride, size_t rows,
                     size_t columns) {
  constexpr size_t tile = 64;
  for (size_t top = 0; top < rows; top += tile) {
    const size_t bottom = std::min(top + tile, rows);
    for (size_t column = 0; column < columns; ++column) {
      for (size_t row = top; row < bottom; ++row)
        to[column * to_stride + row] = from[row * from_stride + column];
    }
  }
}

template <class T>
Samples rearrange_columns(const Matrix<T>& samples, Rearrangement rearrangement, RandomKey key) {
  // Each row is on a page of its own, so a visit takes several cache lines from it.
  constexpr size_t strip = 256 / sizeof(T);
  Matrix<T> result(samples.rows, samples.columns);
  share_if_large(samples.values.size(), (samples.columns + strip - 1) / strip, [&](size_t index) {
    const size_t first = index * strip;
    Matrix<T> columns(std::min(strip, samples.columns - first), samples.rows);
    copy_transposed(&samples(0, first), samples.columns, &columns(0, 0), samples.rows, samples.rows,
                    columns.rows);
    for (size_t i = 0; i < columns.rows; ++i) {
      Random random(key.with(first + i));
      const std::span<T> column = columns.row(i);
      if (rearrangement == Rearrangement::shuffle) {
        random.shuffle(column);
      } else {
        std::rotate(column.begin(), column.begin() + random.below(samples.rows), column.end());
      }
    }
    copy_transposed(&columns(0, 0), samples.rows, &result(0, first), samples.columns, columns.rows,
                    samples.rows);
  });
  return result;
}

}  // namespace

Samples rearranged(const Samples& samples, Rearrangement rearrangement, RandomKey key) {
  return std::visit(
      [&](const auto& matrix) { return rearrange_columns(matrix, rearrangement, key); }, samples);
}

std::vector<double> null_top_eigenvalues(const Samples& samples, const Scaling& scaling,
                                         Rearrangement rearrangement, size_t count, RandomKey key,
                                         Checkpoint& checkpoint) {
  std::vector<double> tops;
  Matrix<double> products;
  const auto tracked = checkpoint.track("null tops", tops, products);
  while (tops.size() < count) {
    if (products.rows == 0) {
      const Samples null = rearranged(samples, rearrangement, key.with(tops.size()));
      products = smaller_products(null, scaling, checkpoint);
    }
    tops.push_back(top_eigenpair(products, checkpoint).values[0]);
    products = {};
    checkpoint.reach();
  }
  return tops;
}

double null_threshold(std::vector<double> draws) {
  std::ranges::sort(draws, std::greater{});
  return draws.at((draws.size() + 1) / 20 - 1);
}

}  // namespace abstrata
