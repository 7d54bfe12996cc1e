#include "analysis/spectrum/shuffles.h"

#include <algorithm>

#include "analysis/algebra/eigenpairs.h"
#include "analysis/algebra/outer_products.h"
#include "analysis/scores/long_work.h"
#include "analysis/scores/products.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// The smaller products of rearranged samples. It holds them column by column, so that no draw
/// has to transpose them.
class NullProducts {
 public:
  NullProducts(const Samples& samples, const Scaling& scaling, Rearrangement rearrangement,
               Checkpoint& checkpoint)
      : scaling_(scaling), rearrangement_(rearrangement), rows_(row_count(samples)) {
    if (const auto* bits = std::get_if<BitMatrix>(&samples)) {
      bits_ = transposed(*bits);
    } else {
      scores_ = score_columns(samples, scaling, checkpoint);
    }
  }

  /// `room` is kept from one draw to the next, since fresh memory costs as much as shuffling it.
  Matrix<double> draw(RandomKey key, ScoreColumns& room, Checkpoint& checkpoint) const {
    const std::vector<size_t>& kept = scaling_.kept;
    if (kept.size() > rows_) return of_rows(key, checkpoint);
    if (scores_.empty()) {
      const auto fill = [&](size_t i, std::span<uint64_t> words) {
        rearrange_bits(bits_.row(kept[i]), rows_, rearrangement_, key.with(kept[i]), words);
      };
      return column_products(slices_of_columns(rows_, kept.size(), fill, checkpoint), rows_,
                             scaling_, checkpoint);
    }
    std::vector<size_t> shifts(kept.size());
    if (rearrangement_ == Rearrangement::circular_shift) {
      for (size_t i = 0; i < kept.size(); ++i)
        shifts[i] = circular_shift_of(rows_, key.with(kept[i]));
      return of_columns(scores_, shifts, checkpoint);
    }
    room.resize(scores_.size());
    parallel_for_heeding_stop(2 * rows_ * kept.size(), kept.size(), checkpoint, [&](size_t i) {
      room[kept[i]].resize(rows_);
      rearrange_scores(scores_[kept[i]], rearrangement_, key.with(kept[i]), room[kept[i]]);
    });
    return of_columns(room, shifts, checkpoint);
  }

  /// Of a draw and its top eigenvalue, roughly.
  size_t nanoseconds() const {
    const size_t side = std::min(rows_, scaling_.kept.size());
    const size_t reals = rows_ * scaling_.kept.size() * (side + 400) / 200;
    const bool counts_pairs = scores_.empty() && side == scaling_.kept.size();
    return (counts_pairs ? reals / 16 : reals) + 8 * side * side + 100 * scaling_.kept.size();
  }

 private:
  using Block = BandedBlock<float>;

  Matrix<double> of_columns(const ScoreColumns& columns, std::span<const size_t> shifts,
                            Checkpoint& checkpoint) const {
    const size_t size = shifts.size();
    const auto fill = [&](size_t first, Block& block) {
      parallel_for_unless_brief(block.count() * size, block.bands(), [&](size_t band) {
        for (size_t i = band * Block::width; i < std::min(size, (band + 1) * Block::width); ++i) {
          copy_circularly(columns[scaling_.kept[i]], first + shifts[i], block.count(),
                          block.line(band, 0) + i % Block::width, Block::width);
        }
      });
    };
    Matrix<double> products = sum_outer_products<float>(size, rows_, rows_, fill, checkpoint);
    make_diagonal_exact(products, scaling_);
    return products;
  }

  /// Wide samples need no rearranged copy: each column is used as soon as it is drawn.
  Matrix<double> of_rows(RandomKey key, Checkpoint& checkpoint) const {
    constexpr size_t piece = 48;
    const auto fill = [&](size_t first, Block& block) {
      const size_t count = block.count();
      parallel_for_unless_brief(2 * count * rows_, (count + piece - 1) / piece, [&](size_t index) {
        std::vector<float> scores(rows_);
        std::vector<uint64_t> words(words_for(rows_));
        for (size_t k = index * piece; k < std::min(count, (index + 1) * piece); ++k) {
          draw_column(first + k, key.with(first + k), words, scores);
          block.set_vector(k, scores);
        }
      });
    };
    return sum_outer_products<float>(rows_, scaling_.scale.size(), rows_, fill, checkpoint);
  }

  void draw_column(size_t column, RandomKey key, std::span<uint64_t> words,
                   std::span<float> scores) const {
    const double scale = scaling_.scale[column];
    if (scale == 0) {
      std::ranges::fill(scores, 0);
    } else if (scores_.empty()) {
      rearrange_bits(bits_.row(column), rows_, rearrangement_, key, words);
      const double mean = scaling_.offset[column];
      const auto of_one = static_cast<float>((1 - mean) * scale);
      std::ranges::fill(scores, static_cast<float>(-mean * scale));
      for_each_set_bit(words, [&](size_t row) { scores[row] = of_one; });
    } else {
      rearrange_scores(scores_[column], rearrangement_, key, scores);
    }
  }

  const Scaling& scaling_;
  Rearrangement rearrangement_;
  size_t rows_;
  BitMatrix bits_;  // One of these two is empty.
  ScoreColumns scores_;
};

}  // namespace

std::vector<double> null_top_eigenvalues(const Samples& samples, const Scaling& scaling,
                                         Rearrangement rearrangement, size_t count, RandomKey key,
                                         Checkpoint& checkpoint) {
  if (count == 0) return {};
  std::vector<double> finished;
  Matrix<double> pending;  // The products of the next draw, while its top is sought.
  const auto tracked = checkpoint.track("null tops", finished, pending);
  const NullProducts nulls(samples, scaling, rearrangement, checkpoint);
  std::vector<double> tops = finished;
  tops.resize(count);
  std::vector<ScoreColumns> rooms(thread_count());
  const auto draw = [&](size_t index, size_t worker, Checkpoint& own) {
    Matrix<double> unsaved;
    Matrix<double>& products = &own == &checkpoint ? pending : unsaved;
    if (products.rows == 0) products = nulls.draw(key.with(index), rooms[worker], own);
    tops[index] = top_eigenpair(products, own).values[0];
    products = {};
  };
  make_draws(finished.size(), count, nulls.nanoseconds(), checkpoint, draw, [&](size_t end) {
    finished.insert(finished.end(), tops.begin() + std::ssize(finished), tops.begin() + end);
  });
  return finished;
}

double null_threshold(std::vector<double> draws) {
  std::ranges::sort(draws, std::greater{});
  return draws.at((draws.size() + 1) / 20 - 1);
}

}  // namespace abstrata
