#include "analysis/spectrum/products.h"

#include <algorithm>
#include <utility>

#include "analysis/spectrum/shared_work.h"
#include "kernels/dense.h"
#include "kernels/moments.h"
#include "kernels/pair_counts.h"

namespace abstrata {
namespace {

/// Vectors multiplied at a time: few enough for the cache, and for sums in single precision.
constexpr size_t vectors_in_block = 192;

/// A block of vectors, laid out for `add_outer_products`.
template <class T>
class BandedBlock {
 public:
  static constexpr size_t width = band_width<T>;

  explicit BandedBlock(size_t size) : lines_((size + width - 1) / width * vectors_in_block) {}

  size_t bands() const { return lines_.size() / vectors_in_block; }
  size_t count() const { return count_; }
  T* line(size_t band, size_t vector) { return lines_[band * count_ + vector].entries; }

  void resize(size_t count) {
    if (std::exchange(count_, count) != count) std::ranges::fill(lines_, Line{});
  }

 private:
  struct alignas(64) Line {
    T entries[width];
  };
  std::vector<Line> lines_;
  size_t count_ = vectors_in_block;
};

/// Fills the block with rows of the scores, from row `first`.
template <class T>
void pack_score_rows(const Samples& samples, const Scaling& scaling, size_t first,
                     BandedBlock<T>& block) {
  constexpr size_t width = band_width<T>;
  constexpr size_t piece = 32;
  share_if_large(
      block.count() * scaling.scale.size(), (block.count() + piece - 1) / piece, [&](size_t index) {
        std::vector<T> scores(scaling.scale.size());
        for (size_t k = index * piece; k < std::min(block.count(), (index + 1) * piece); ++k) {
          score_row<T>(samples, scaling, first + k, 0, scores);
          for (size_t band = 0; band < block.bands(); ++band) {
            const size_t* const columns = &scaling.kept[band * width];
            const size_t size = std::min(width, scaling.kept.size() - band * width);
            T* const line = block.line(band, k);
            if (columns[size - 1] - columns[0] == size - 1) {
              std::copy_n(&scores[columns[0]], size, line);
            } else {
              for (size_t i = 0; i < size; ++i) line[i] = scores[columns[i]];
            }
          }
        }
      });
}

/// Fills the block with columns of the scores, from column `first` of the samples.
template <class T>
void pack_score_columns(const Samples& samples, const Scaling& scaling, size_t first,
                        BandedBlock<T>& block) {
  constexpr size_t width = band_width<T>;
  const size_t rows = row_count(samples);
  share_if_large(block.count() * rows, block.bands(), [&](size_t band) {
    std::vector<T> scores(block.count());
    for (size_t i = 0; i < std::min(width, rows - band * width); ++i) {
      score_row<T>(samples, scaling, band * width + i, first, scores);
      for (size_t k = 0; k < scores.size(); ++k) block.line(band, k)[i] = scores[k];
    }
  });
}

/// The square of side `size` whose entry (i, j) and its mirror are `entry(i, j)`, for j <= i.
Matrix<double> symmetric_matrix_of(size_t size, const auto& entry) {
  Matrix<double> matrix(size, size);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) matrix(i, j) = matrix(j, i) = entry(i, j);
  }
  return matrix;
}

template <class T>
Matrix<double> sum_score_products(const Samples& samples, const Scaling& scaling, bool of_columns,
                                  Checkpoint& checkpoint) {
  const size_t rows = row_count(samples);
  const size_t size = of_columns ? scaling.kept.size() : rows;
  const size_t vectors = of_columns ? rows : column_count(samples);
  BandedBlock<T> block(size);
  Matrix<double> sums(block.bands() * band_width<T>, block.bands() * band_width<T>);
  size_t done = 0;
  const auto tracked = checkpoint.track("products", done, sums);
  while (done < vectors) {
    block.resize(std::min(vectors_in_block, vectors - done));
    (of_columns ? pack_score_rows<T> : pack_score_columns<T>)(samples, scaling, done, block);
    share_if_large(sums.values.size(), block.bands(), [&](size_t index) {
      add_outer_products(block.line(0, 0), block.count(), block.bands() - 1 - index, sums);
    });
    done += block.count();
    checkpoint.reach();
  }
  return symmetric_matrix_of(
      size, [&](size_t i, size_t j) { return sums(i, j) / static_cast<double>(rows); });
}

Matrix<double> products_of_scores(const Samples& samples, const Scaling& scaling, bool of_columns,
                                  Checkpoint& checkpoint) {
  return std::holds_alternative<Matrix<float>>(samples)
             ? sum_score_products<float>(samples, scaling, of_columns, checkpoint)
             : sum_score_products<double>(samples, scaling, of_columns, checkpoint);
}

Matrix<double> products_of_bit_columns(const BitMatrix& bits, const Scaling& scaling) {
  const Matrix<size_t> counts = pair_counts(bits);
  const auto rows = static_cast<double>(bits.rows());
  return symmetric_matrix_of(scaling.kept.size(), [&](size_t i, size_t j) {
    const size_t a = scaling.kept[i];
    const size_t b = scaling.kept[j];
    const double covariance =
        static_cast<double>(counts(a, b)) / rows - scaling.offset[a] * scaling.offset[b];
    return covariance * scaling.scale[a] * scaling.scale[b];
  });
}

}  // namespace

Matrix<double> column_products(const Samples& samples, const Scaling& scaling,
                               Checkpoint& checkpoint) {
  const auto* bits = std::get_if<BitMatrix>(&samples);
  // Counting pairs visits the constant columns too, so it pays only while they are not nearly all.
  if (bits != nullptr && bits->columns() <= 2 * scaling.kept.size()) {
    return products_of_bit_columns(*bits, scaling);
  }
  return products_of_scores(samples, scaling, true, checkpoint);
}

Matrix<double> smaller_products(const Samples& samples, const Scaling& scaling,
                                Checkpoint& checkpoint) {
  if (scaling.kept.size() <= row_count(samples))
    return column_products(samples, scaling, checkpoint);
  return products_of_scores(samples, scaling, false, checkpoint);
}

Matrix<double> project_scores(const Samples& samples, const Scaling& scaling,
                              const Matrix<double>& components, size_t count) {
  constexpr size_t piece = 256;
  Matrix<double> projections(row_count(samples), count);
  if (count == 0) return projections;
  parallel_for((projections.rows + piece - 1) / piece, [&](size_t index) {
    std::vector<double> scores(components.columns);
    for (size_t row = index * piece; row < std::min(projections.rows, (index + 1) * piece); ++row) {
      score_row<double>(samples, scaling, row, 0, scores);
      for (size_t k = 0; k < count; ++k)
        projections(row, k) = dot_product(scores, components.row(k));
    }
  });
  return projections;
}

Matrix<double> combine_scores(const Samples& samples, const Scaling& scaling,
                              const Matrix<double>& weights) {
  constexpr size_t piece = 512;
  Matrix<double> sums(weights.rows, column_count(samples));
  parallel_for((sums.columns + piece - 1) / piece, [&](size_t index) {
    const size_t first = index * piece;
    std::vector<double> scores(std::min(piece, sums.columns - first));
    for (size_t row = 0; row < weights.columns; ++row) {
      score_row<double>(samples, scaling, row, first, scores);
      for (size_t k = 0; k < weights.rows; ++k) {
        add_multiple(weights(k, row), scores, sums.row(k).subspan(first, scores.size()));
      }
    }
  });
  return sums;
}

}  // namespace abstrata
