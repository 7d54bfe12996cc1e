#include "analysis/assemblies/assemblies.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/scores/long_work.h"
#include "analysis/scores/products.h"
#include "analysis/scores/rearrangement.h"
#include "kernels/dense.h"
#include "kernels/matrix_product.h"

namespace abstrata {
namespace {

/// The mean reactivation of each assembly: v^T C v without the diagonal of the correlations C.
class MeanReactivations {
 public:
  MeanReactivations(const Samples& activity, const Scaling& scaling,
                    const Matrix<double>& assemblies, Checkpoint& checkpoint)
      : scaling_(scaling),
        bins_(row_count(activity)),
        weights_(assemblies.rows, scaling.kept.size()) {
    for (size_t k = 0; k < weights_.rows; ++k) {
      for (size_t i = 0; i < weights_.columns; ++i) weights_(k, i) = assemblies(k, scaling.kept[i]);
    }
    if (const auto* bits = std::get_if<BitMatrix>(&activity)) {
      bits_ = transposed(*bits);
      return;
    }
    scores_ = score_columns(activity, scaling, checkpoint);
    own_squares_.resize(weights_.rows);
    for (size_t i = 0; i < weights_.columns; ++i) {
      double squares = 0;
      for (const double score : scores_[scaling.kept[i]]) squares += score * score;
      for (size_t k = 0; k < weights_.rows; ++k)
        own_squares_[k] += weights_(k, i) * weights_(k, i) * squares;
    }
  }

  /// After the circular shifts that `key` draws or, without one, as recorded.
  std::vector<double> draw(std::optional<RandomKey> key, Checkpoint& checkpoint) const {
    std::vector<size_t> shifts;
    for (const size_t cell : scaling_.kept) {
      shifts.push_back(key ? circular_shift_of(bins_, key->with(cell)) : 0);
    }
    return scores_.empty() ? of_bits(shifts, checkpoint) : of_counts(shifts, checkpoint);
  }

  size_t nanoseconds() const {
    const size_t cells = weights_.columns;
    return scores_.empty() ? cells * (cells + 50) * (bins_ + 3000) / 3000
                           : cells * bins_ * (weights_.rows + 20) / 50;
  }

 private:
  std::vector<double> of_bits(std::span<const size_t> shifts, Checkpoint& checkpoint) const {
    const auto shift = [&](size_t i, std::span<uint64_t> words) {
      rotate_bits(bits_.row(scaling_.kept[i]), bins_, shifts[i], words);
    };
    const Matrix<double> correlations = column_products(
        slices_of_columns(bins_, shifts.size(), shift, checkpoint), bins_, scaling_, checkpoint);
    std::vector<double> means(weights_.rows);
    std::vector<double> with_earlier(weights_.rows);
    for (size_t i = 1; i < correlations.rows; ++i) {
      multiply_rows(weights_, 0, correlations.row(i).first(i), with_earlier);
      for (size_t k = 0; k < means.size(); ++k) means[k] += 2 * weights_(k, i) * with_earlier[k];
    }
    return means;
  }

  /// Projects the bins, since assemblies are fewer than cells. Double precision keeps ties.
  std::vector<double> of_counts(std::span<const size_t> shifts, Checkpoint& checkpoint) const {
    constexpr size_t stretch = 240;
    std::vector<double> means(weights_.rows);
    Matrix<double> scores;
    for (size_t first = 0; first < bins_; first += stretch) {
      checkpoint.heed_stop();
      const size_t count = std::min(stretch, bins_ - first);
      if (count != scores.columns) scores = Matrix<double>(shifts.size(), count);
      for (size_t i = 0; i < scores.rows; ++i) {
        copy_circularly(scores_[scaling_.kept[i]], first + shifts[i], count, &scores(i, 0), 1);
      }
      const Matrix<double> along = product(weights_, scores);
      for (size_t k = 0; k < means.size(); ++k) means[k] += dot_product(along.row(k), along.row(k));
    }
    for (size_t k = 0; k < means.size(); ++k) {
      means[k] = (means[k] - own_squares_[k]) / static_cast<double>(bins_);
    }
    return means;
  }

  const Scaling& scaling_;
  size_t bins_;
  Matrix<double> weights_;  // Of the cells that vary.
  BitMatrix bits_;          // One of these two is empty.
  ScoreColumns scores_;
  std::vector<double> own_squares_;  // With `scores_`: the diagonal terms, summed over the bins.
};

void trace_reactivation(const Samples& activity, const Scaling& scaling,
                        const Matrix<double>& assemblies, Checkpoint& checkpoint,
                        Reactivation& result) {
  const size_t bins = row_count(activity);
  const size_t count = assemblies.rows;
  const std::vector<double> zeros(assemblies.columns);
  const Scaling unscaled{{}, 1, zeros, zeros, std::vector<double>(assemblies.columns, 1)};
  result.raw = project_scores(activity, unscaled, assemblies, count, checkpoint);
  Matrix<double> squared_weights = assemblies;
  for (double& weight : squared_weights.values) weight *= weight;
  result.strength = Matrix<double>(bins, count);
  Matrix<double> diagonal(bins, count);
  for_each_score_row(activity, scaling, 2 * count, checkpoint,
                     [&](size_t bin, std::span<double> z) {
                       multiply_rows(assemblies, 0, z, result.strength.row(bin));
                       for (double& score : z) score *= score;
                       multiply_rows(squared_weights, 0, z, diagonal.row(bin));
                     });
  result.raw_mean.resize(count);
  for (size_t bin = 0; bin < bins; ++bin) {
    for (size_t k = 0; k < count; ++k) {
      double& strength = result.strength(bin, k);
      strength = strength * strength - diagonal(bin, k);
      result.raw(bin, k) *= result.raw(bin, k);
      result.raw_mean[k] += result.raw(bin, k) / static_cast<double>(bins);
    }
  }
}

}  // namespace

std::vector<size_t> assembly_members(std::span<const double> weights, size_t varying_cells) {
  // Where all cells weigh the same, as two always do, rounding must not choose among them.
  const double least = (1 - 1e-9) / std::sqrt(static_cast<double>(varying_cells));
  std::vector<size_t> members;
  for (size_t cell = 0; cell < weights.size(); ++cell) {
    if (std::abs(weights[cell]) > least) members.push_back(cell);
  }
  std::ranges::stable_sort(members, std::greater{}, [&](size_t i) { return std::abs(weights[i]); });
  return members;
}

Reactivation measure_reactivation(const Samples& activity, const Matrix<double>& assemblies,
                                  size_t shifts, RandomKey key, Checkpoint& checkpoint) {
  Reactivation result{.shifted_means = Matrix<double>(assemblies.rows, shifts)};
  if (assemblies.rows == 0) return result;
  const Scaling scaling = scaling_of(activity, SecondMoment::correlation);
  size_t done = 0;
  const auto tracked = checkpoint.track("reactivation", result.mean, result.shifted_means, done);
  const MeanReactivations means(activity, scaling, assemblies, checkpoint);
  if (result.mean.empty()) result.mean = means.draw({}, checkpoint);
  const auto draw = [&](size_t index, size_t /*worker*/, Checkpoint& own) {
    const std::vector<double> shifted = means.draw(key.with(index), own);
    for (size_t k = 0; k < shifted.size(); ++k) result.shifted_means(k, index) = shifted[k];
  };
  make_draws(done, shifts, means.nanoseconds(), checkpoint, draw, [&](size_t end) { done = end; });
  for (size_t i = 0; i < assemblies.rows; ++i) {
    const auto reaching = std::ranges::count_if(
        result.shifted_means.row(i), [&](double mean) { return mean >= result.mean[i] - 1e-9; });
    result.p_value.push_back(static_cast<double>(reaching + 1) / static_cast<double>(shifts + 1));
  }
  trace_reactivation(activity, scaling, assemblies, checkpoint, result);
  return result;
}

}  // namespace abstrata
