#include "analysis/scores/products.h"

#include <algorithm>

#include "analysis/algebra/outer_products.h"
#include "analysis/scores/long_work.h"
#include "kernels/counts/pair_counts.h"
#include "kernels/floats/dense.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Moves the entries of the kept columns to the front, and returns them.
template <class T>
std::span<T> gather_kept(std::span<T> entries, const Scaling& scaling) {
  const size_t size = scaling.kept.size();
  if (size == entries.size()) return entries;
  for (size_t i = 0; i < size; ++i) entries[i] = entries[scaling.kept[i]];
  return entries.first(size);
}

template <class T>
Matrix<double> products_of_columns(const Samples& samples, const Scaling& scaling,
                                   Checkpoint& checkpoint) {
  constexpr size_t piece = 32;
  const size_t columns = column_count(samples);
  const auto fill = [&](size_t first, BandedBlock<T>& block) {
    const size_t count = block.count();
    parallel_for_unless_brief(count * columns, (count + piece - 1) / piece, [&](size_t index) {
      std::vector<T> scores(columns);
      for (size_t k = index * piece; k < std::min(count, (index + 1) * piece); ++k) {
        score_row<T>(samples, scaling, first + k, 0, scores);
        block.set_vector(k, gather_kept<T>(scores, scaling));
      }
    });
  };
  const size_t rows = row_count(samples);
  return sum_outer_products<T>(scaling.kept.size(), rows, rows, fill, checkpoint);
}

template <class T>
Matrix<double> products_of_rows(const Samples& samples, const Scaling& scaling,
                                Checkpoint& checkpoint) {
  constexpr size_t width = band_width<T>;
  const size_t rows = row_count(samples);
  const auto fill = [&](size_t first, BandedBlock<T>& block) {
    parallel_for_unless_brief(block.count() * rows, block.bands(), [&](size_t band) {
      std::vector<T> scores(block.count());
      for (size_t i = 0; i < std::min(width, rows - band * width); ++i) {
        score_row<T>(samples, scaling, band * width + i, first, scores);
        for (size_t k = 0; k < scores.size(); ++k) block.line(band, k)[i] = scores[k];
      }
    });
  };
  return sum_outer_products<T>(rows, column_count(samples), rows, fill, checkpoint);
}

BitSlices kept_slices(const BitMatrix& bits, const Scaling& scaling) {
  BitSlices all = sliced(bits);
  if (scaling.kept.size() == all.columns) return all;
  BitSlices kept(all.rows, scaling.kept.size());
  for (size_t block = 0; block < all.rows; ++block) {
    std::ranges::copy(gather_kept(all.row(block), scaling), kept.row(block).begin());
  }
  return kept;
}

}  // namespace

Matrix<double> column_products(const BitSlices& kept, size_t rows, const Scaling& scaling,
                               Checkpoint& checkpoint) {
  const size_t size = kept.columns;
  Matrix<double> products(size, size);
  const auto set = [&](size_t i, size_t j, size_t count) {
    const size_t a = scaling.kept[i];
    const size_t b = scaling.kept[j];
    const double both = static_cast<double>(count) / static_cast<double>(rows);
    const double covariance = both - scaling.offset[a] * scaling.offset[b];
    products(i, j) = covariance * scaling.scale[a] * scaling.scale[b];
  };
  parallel_for_heeding_stop(size * size * (kept.rows + 50) / 50, pair_panels(kept), checkpoint,
                            [&](size_t panel) { visit_pair_panel(kept, panel, set); });
  return products;
}

Matrix<double> column_products(const Samples& samples, const Scaling& scaling,
                               Checkpoint& checkpoint) {
  if (const auto* bits = std::get_if<BitMatrix>(&samples)) {
    return column_products(kept_slices(*bits, scaling), bits->rows(), scaling, checkpoint);
  }
  if (std::holds_alternative<Matrix<double>>(samples)) {
    return products_of_columns<double>(samples, scaling, checkpoint);
  }
  Matrix<double> products = products_of_columns<float>(samples, scaling, checkpoint);
  make_diagonal_exact(products, scaling);
  return products;
}

Matrix<double> smaller_products(const Samples& samples, const Scaling& scaling,
                                Checkpoint& checkpoint) {
  if (scaling.kept.size() <= row_count(samples))
    return column_products(samples, scaling, checkpoint);
  return std::holds_alternative<Matrix<float>>(samples)
             ? products_of_rows<float>(samples, scaling, checkpoint)
             : products_of_rows<double>(samples, scaling, checkpoint);
}

void make_diagonal_exact(Matrix<double>& products, const Scaling& scaling) {
  for (size_t i = 0; i < products.rows; ++i) {
    const double deviation = scaling.deviation[scaling.kept[i]] * scaling.scale[scaling.kept[i]];
    products(i, i) = deviation * deviation;
  }
}

void for_each_score_row(const Samples& samples, const Scaling& scaling, size_t passes,
                        Checkpoint& checkpoint,
                        const std::function<void(size_t, std::span<double>)>& visit) {
  const size_t rows = row_count(samples);
  const size_t nanoseconds = (column_count(samples) + 64) * (passes + 8) / 8;
  const size_t piece = 1 + 100'000 / nanoseconds;
  const auto visit_piece = [&](size_t index) {
    std::vector<double> scores(column_count(samples));
    for (size_t row = index * piece; row < std::min(rows, (index + 1) * piece); ++row) {
      score_row<double>(samples, scaling, row, 0, scores);
      visit(row, scores);
    }
  };
  parallel_for_heeding_stop(rows * nanoseconds, (rows + piece - 1) / piece, checkpoint,
                            visit_piece);
}

Matrix<double> project_scores(const Samples& samples, const Scaling& scaling,
                              const Matrix<double>& components, size_t count,
                              Checkpoint& checkpoint) {
  Matrix<double> projections(row_count(samples), count);
  if (count == 0) return projections;
  for_each_score_row(samples, scaling, count, checkpoint, [&](size_t row, std::span<double> z) {
    multiply_rows(components, 0, z, projections.row(row));
  });
  return projections;
}

Matrix<double> combine_scores(const Samples& samples, const Scaling& scaling,
                              const Matrix<double>& weights, Checkpoint& checkpoint) {
  constexpr size_t piece = 256;
  Matrix<double> sums(weights.rows, column_count(samples));
  const auto combine_piece = [&](size_t index) {
    const size_t first = index * piece;
    std::vector<double> scores(std::min(piece, sums.columns - first));
    for (size_t row = 0; row < weights.columns; ++row) {
      score_row<double>(samples, scaling, row, first, scores);
      for (size_t k = 0; k < weights.rows; ++k) {
        add_multiple(weights(k, row), scores, sums.row(k).subspan(first, scores.size()));
      }
    }
  };
  parallel_for_heeding_stop(weights.columns * sums.columns * (weights.rows + 8) / 8,
                            (sums.columns + piece - 1) / piece, checkpoint, combine_piece);
  return sums;
}

}  // namespace abstrata
