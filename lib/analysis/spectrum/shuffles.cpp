#include "analysis/spectrum/shuffles.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/algebra/eigenpairs.h"
#include "analysis/algebra/stretch_products.h"
#include "analysis/algebra/turned_products.h"
#include "analysis/scores/long_work.h"
#include "analysis/scores/products.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// More stretches give more draws, but their products should not far outgrow the samples.
size_t stretches_of_a_shuffle(size_t rows, size_t columns) {
  if (rows < 256) return 1;
  return std::bit_floor(std::clamp<size_t>(2 * rows / std::max<size_t>(columns, 128), 16, 64));
}

/// Takes each kept column from its own shift on.
FillBlock<float> fill_from_columns(const ScoreColumns& columns, const Scaling& scaling,
                                   std::vector<size_t> shifts) {
  using Block = BandedBlock<float>;
  return [&, shifts = std::move(shifts)](size_t first, Block& block) {
    const size_t size = shifts.size();
    parallel_for_unless_brief(block.count() * size, block.bands(), [&](size_t band) {
      for (size_t i = band * Block::width; i < std::min(size, (band + 1) * Block::width); ++i) {
        copy_circularly(columns[scaling.kept[i]], first + shifts[i], block.count(),
                        block.line(band, 0) + i % Block::width, Block::width);
      }
    });
  };
}

/// The orthonormal Walsh-Hadamard transform across equal `stretches` at the end of `column`.
void mix_stretches(std::span<float> column, size_t stretches) {
  const std::span<float> mixed = column.subspan(column.size() % stretches);
  float* const x = mixed.data();
  float factor = 1 / std::sqrt(static_cast<float>(stretches));
  for (size_t half = mixed.size() / stretches; half < mixed.size(); half *= 2, factor = 1) {
    for (size_t start = 0; start < mixed.size(); start += 2 * half) {
#pragma omp simd
      for (size_t i = start; i < start + half; ++i) {
        const float difference = x[i] - x[i + half];
        x[i] = factor * (x[i] + x[i + half]);
        x[i + half] = factor * difference;
      }
    }
  }
}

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

  /// Whether the draws come from `shuffled_tops`, and not from `draw`.
  bool shuffles_in_stretches() const {
    return rearrangement_ == Rearrangement::shuffle && !scores_.empty() &&
           scaling_.kept.size() <= rows_;
  }
  /// Whether they come from `turned_tops`.
  bool turns_groups() const { return turns_groups_of_columns(rows_, scaling_.kept.size()); }
  size_t draws_at_once() const {
    if (turns_groups()) return turned_draws;
    return shuffles_in_stretches() ? draws_of_one_shuffle(rows_, scaling_.kept.size()) : 1;
  }

  /// Several draws of wide samples for the products of one. The columns are rearranged once, and
  /// each draw then shifts each group of them circularly, which leaves a true rearrangement.
  std::vector<double> turned_tops(RandomKey key, Checkpoint& checkpoint) const {
    Matrix<float> terms;
    std::vector<double> tops;
    const auto tracked = checkpoint.track("turned tops", terms, tops);
    if (terms.rows == 0) {
      terms = products_by_group(rows_, scaling_.scale.size(), turned_groups,
                                fill_with_drawn_columns(key), checkpoint);
    }
    while (tops.size() < turned_draws) {
      Random random(key.with("turns").with(tops.size()));
      std::vector<size_t> turns(turned_groups);
      for (size_t& turn : turns) turn = random.below(rows_);
      const Matrix<double> products = products_under_turns(terms, rows_, turns);
      tops.push_back(top_eigenpair(products, checkpoint, 1e-7).values[0]);
    }
    return tops;
  }

  /// Several draws for the products of one. The columns are shuffled once, and each draw then moves
  /// a column's stretch k to k XOR a number of that column's own. After `mix_stretches` such a move
  /// only changes signs. Each draw is a true shuffle, and two share one entry in `stretches`.
  /// `room` is kept from one call to the next, since fresh memory costs as much as shuffling it.
  std::vector<double> shuffled_tops(RandomKey key, ScoreColumns& room,
                                    Checkpoint& checkpoint) const {
    const std::vector<size_t>& kept = scaling_.kept;
    const size_t stretches = stretches_of_a_shuffle(rows_, kept.size());
    Matrix<float> terms;
    std::vector<double> tops;
    const auto tracked = checkpoint.track("shuffled tops", terms, tops);
    if (terms.rows == 0) {
      room.resize(scores_.size());
      parallel_for_heeding_stop(2 * rows_ * kept.size(), kept.size(), checkpoint, [&](size_t i) {
        room[kept[i]].resize(rows_);
        rearrange_scores(scores_[kept[i]], rearrangement_, key.with(kept[i]), room[kept[i]]);
        mix_stretches(room[kept[i]], stretches);
      });
      const auto fill = fill_from_columns(room, scaling_, std::vector<size_t>(kept.size()));
      terms = products_by_stretch(kept.size(), rows_, stretches, fill, checkpoint);
    }
    while (tops.size() < draws_at_once()) {
      Random random(key.with("stretches").with(tops.size()));
      Matrix<float> signs(stretches, kept.size());
      for (size_t i = 0; i < signs.columns; ++i) {
        const size_t move = random.below(stretches);
        for (size_t k = 0; k < stretches; ++k)
          signs(k, i) = std::popcount(k & move) % 2 == 0 ? 1 : -1;
      }
      Matrix<double> products = products_under_signs(terms, signs);
      make_diagonal_exact(products, scaling_);
      tops.push_back(top_eigenpair(products, checkpoint, 1e-7).values[0]);
    }
    return tops;
  }

  Matrix<double> draw(RandomKey key, Checkpoint& checkpoint) const {
    const std::vector<size_t>& kept = scaling_.kept;
    if (kept.size() > rows_) {
      return sum_outer_products<float>(rows_, scaling_.scale.size(), rows_,
                                       fill_with_drawn_columns(key), checkpoint);
    }
    if (scores_.empty()) {
      const auto fill = [&](size_t i, std::span<uint64_t> words) {
        rearrange_bits(bits_.row(kept[i]), rows_, rearrangement_, key.with(kept[i]), words);
      };
      return column_products(slices_of_columns(rows_, kept.size(), fill, checkpoint), rows_,
                             scaling_, checkpoint);
    }
    std::vector<size_t> shifts(kept.size());
    for (size_t i = 0; i < kept.size(); ++i)
      shifts[i] = circular_shift_of(rows_, key.with(kept[i]));
    Matrix<double> products = sum_outer_products<float>(
        kept.size(), rows_, rows_, fill_from_columns(scores_, scaling_, shifts), checkpoint);
    make_diagonal_exact(products, scaling_);
    return products;
  }

  /// Of `draws_at_once` and their top eigenvalues, roughly.
  size_t nanoseconds() const {
    const size_t side = std::min(rows_, scaling_.kept.size());
    const size_t reals = rows_ * scaling_.kept.size() * (side + 400) / 200;
    const bool counts_pairs = scores_.empty() && side == scaling_.kept.size();
    return (counts_pairs ? reals / 16 : reals) + 8 * side * side * draws_at_once() +
           100 * scaling_.kept.size();
  }

 private:
  using Block = BandedBlock<float>;

  /// Wide samples need no rearranged copy: each column is used as soon as it is drawn.
  FillBlock<float> fill_with_drawn_columns(RandomKey key) const {
    return [this, key](size_t first, Block& block) {
      constexpr size_t piece = 48;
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

size_t draws_of_one_shuffle(size_t rows, size_t columns) {
  return std::max<size_t>(stretches_of_a_shuffle(rows, columns) * 5 / 16, 1);
}

std::vector<double> null_top_eigenvalues(const Samples& samples, const Scaling& scaling,
                                         Rearrangement rearrangement, size_t count, RandomKey key,
                                         Checkpoint& checkpoint) {
  if (count == 0) return {};
  std::vector<double> finished;
  Matrix<double> pending;  // The products of the next draw, while its top is sought.
  const auto tracked = checkpoint.track("null tops", finished, pending);
  const NullProducts nulls(samples, scaling, rearrangement, checkpoint);
  const size_t at_once = nulls.draws_at_once();
  const size_t rounds = (count + at_once - 1) / at_once;
  std::vector<double> tops = finished;
  tops.resize(rounds * at_once);
  std::vector<ScoreColumns> rooms(thread_count());
  const auto draw = [&](size_t index, size_t worker, Checkpoint& own) {
    if (nulls.shuffles_in_stretches() || nulls.turns_groups()) {
      std::ranges::copy(nulls.turns_groups()
                            ? nulls.turned_tops(key.with(index), own)
                            : nulls.shuffled_tops(key.with(index), rooms[worker], own),
                        &tops[index * at_once]);
      return;
    }
    Matrix<double> unsaved;
    Matrix<double>& products = &own == &checkpoint ? pending : unsaved;
    if (products.rows == 0) products = nulls.draw(key.with(index), own);
    tops[index] = top_eigenpair(products, own).values[0];
    products = {};
  };
  make_draws(finished.size() / at_once, rounds, nulls.nanoseconds(), checkpoint, draw,
             [&](size_t end) {
               finished.insert(finished.end(), tops.begin() + std::ssize(finished),
                               tops.begin() + end * at_once);
             });
  finished.resize(count);
  return finished;
}

double null_threshold(std::vector<double> draws) {
  std::ranges::sort(draws, std::greater{});
  return draws.at((draws.size() + 1) / 20 - 1);
}

}  // namespace abstrata
