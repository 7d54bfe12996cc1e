#include "analysis/models/bounds.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/floats/mixture.h"
#include "statistics/autocorrelation.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// In a wide layer the gap between the bounds dwarfs their errors, so fewer rows do.
size_t bounded_row_count(size_t held_out, size_t units) {
  return std::min(held_out, std::clamp<size_t>(200'000 / units, 2000, 16'000));
}

/// A sum of `TinyNumber`s.
struct TinySum {
  void add(double other_mantissa, double other_exponent) {
    if (other_exponent > exponent) {
      std::swap(mantissa, other_mantissa);
      std::swap(exponent, other_exponent);
    }
    const double shift = std::max(other_exponent - exponent, -200.);
    mantissa += other_mantissa * std::bit_cast<double>(static_cast<int64_t>(1023 + shift) << 52);
  }
  double log2() const { return exponent + std::log2(mantissa); }

  double mantissa = 0;
  double exponent = -1e300;
};

double log2_probability(std::span<const float> log_odds, const BitMatrix& states, size_t row) {
  double nats = 0;
  for (size_t unit = 0; unit < log_odds.size(); ++unit) {
    const double against = states(row, unit) ? -log_odds[unit] : log_odds[unit];
    nats -= std::max(against, 0.) + std::log1p(std::exp(-std::abs(against)));
  }
  return nats / std::numbers::ln2;
}

/// Sums the probability of some rows' states over the mixture, one block of its rows after another.
class MixtureSums {
 public:
  MixtureSums(const MixtureSource& source, const BitMatrix& states,
              const std::vector<size_t>& held_out)
      : source_(&source),
        states_(&states),
        held_out_count_(held_out.size()),
        block_rows_(std::clamp<size_t>(states.rows() / 64, 1, ProductBlock::most_products)),
        blocks_((states.rows() + block_rows_ - 1) / block_rows_),
        reach_(source.recording ? blocks_ / 32 + 1 : 0),
        commoner_(1, states.columns()),
        noise_(states.rows()) {
    const size_t count = bounded_row_count(held_out.size(), states.columns());
    for (size_t i = 0; i < count; ++i) {
      places_.push_back(i * held_out.size() / count);
      rows_.push_back(held_out[places_.back()]);
      own_blocks_.push_back(rows_.back() / block_rows_);
    }
    const std::vector<size_t> ones = column_counts(states);
    for (size_t unit = 0; unit < ones.size(); ++unit) {
      commoner_.set(0, unit, 2 * ones[unit] > states.rows());
    }
    sparse_ = select_rows(states, rows_);
    for (size_t i = 0; i < count; ++i) {
      std::ranges::transform(sparse_.row(i), commoner_.row(0), sparse_.row(i).begin(),
                             std::bit_xor{});
    }
    near_.resize(count);
    far_.resize(count);
    own_.resize(count);
  }

  size_t passes() const { return done_ / blocks_; }

  void add_some_blocks() {
    const size_t first = done_ % blocks_;
    std::vector<std::vector<TinyNumber>> sums(std::min<size_t>(32, blocks_ - first));
    parallel_for(sums.size(), [&](size_t i) { sums[i] = sum_block(first + i); });
    for (size_t block = first; block < first + sums.size(); ++block) {
      for (size_t i = 0; i < rows_.size(); ++i) {
        const bool near = block + reach_ >= own_blocks_[i] && block <= own_blocks_[i] + reach_;
        const TinyNumber term = sums[block - first][i];
        (near ? near_ : far_)[i].add(term.mantissa, term.exponent);
      }
    }
    done_ += sums.size();
  }

  /// At the end of a pass.
  EntropyBounds bounds() const {
    const size_t rows = states_->rows();
    const std::vector<double> unscored(held_out_count_, NAN);
    EntropyBounds result{.passes = passes(), .lower_costs = unscored, .upper_costs = unscored};
    for (size_t i = 0; i < rows_.size(); ++i) {
      const size_t own = own_blocks_[i];
      const size_t near_rows = std::min(rows, (own + reach_ + 1) * block_rows_) -
                               (own - std::min(own, reach_)) * block_rows_;
      TinySum all = far_[i];
      all.add(near_[i].mantissa, near_[i].exponent);
      result.lower_costs[places_[i]] = std::log2(passes() * rows) - all.log2();
      result.upper_costs[places_[i]] = std::log2(passes() * (rows - near_rows)) - far_[i].log2();
    }
    result.lower = entropy_from(result.lower_costs);
    result.upper = entropy_from(result.upper_costs);
    return result;
  }

  void serialise(auto& archive) { archive(done_, near_, far_, own_, noise_); }

 private:
  std::vector<TinyNumber> sum_block(size_t block) {
    const size_t first = block * block_rows_;
    const size_t count = std::min(block_rows_, states_->rows() - first);
    const Matrix<float> log_odds = source_->log_odds(passes(), first, count);
    const ProductBlock products(log_odds, commoner_);
    if (passes() == 0) {
      std::ranges::copy(products.entropies, &noise_[first]);
      auto i = static_cast<size_t>(std::ranges::lower_bound(rows_, first) - rows_.begin());
      for (; i < rows_.size() && rows_[i] < first + count; ++i) {
        own_[i] = log2_probability(log_odds.row(rows_[i] - first), *states_, rows_[i]);
      }
    }
    return products.summed_probabilities(sparse_);
  }

  /// The mean cost, as the noise of all the rows plus the information of the scored ones. The first
  /// needs no draw of the units, and the second hardly varies in a wide layer.
  Estimate entropy_from(const std::vector<double>& costs) const {
    const double share = static_cast<double>(rows_.size()) / static_cast<double>(noise_.size());
    std::vector<double> scored;
    std::vector<double> others = noise_;
    for (size_t i = 0; i < rows_.size(); ++i) {
      scored.push_back(costs[places_[i]] + own_[i] + share * noise_[rows_[i]]);
      others[rows_[i]] = NAN;
    }
    const Estimate first = mean_of_rows(scored, source_->recording);
    const Estimate second = mean_of_rows(others, source_->recording);
    return {first.value + (1 - share) * second.value,
            std::hypot(first.error, (1 - share) * second.error)};
  }

  const MixtureSource* source_;
  const BitMatrix* states_;
  size_t held_out_count_;
  size_t block_rows_;
  size_t blocks_;
  size_t reach_;        // The blocks on each side of a row's own that count as near it.
  BitMatrix commoner_;  // Each unit's commoner value.

  // For each scored row:
  std::vector<size_t> places_;  // Among the held-out rows.
  std::vector<size_t> rows_;
  std::vector<size_t> own_blocks_;
  BitMatrix sparse_;  // Its units that have their rarer value.
  std::vector<TinySum> near_;
  std::vector<TinySum> far_;
  std::vector<double> own_;  // Log2 of the probability of its state given its own input.

  std::vector<double> noise_;  // For every row.
  size_t done_ = 0;            // Blocks, over all passes.
};

}  // namespace

EntropyBounds bound_entropy(const MixtureSource& source, const BitMatrix& states,
                            const std::vector<size_t>& held_out, Checkpoint& checkpoint) {
  MixtureSums sums(source, states, held_out);
  size_t passes = 1;
  double last_gap = INFINITY;
  const auto tracked = checkpoint.track("bounds", sums, passes, last_gap);
  for (;; passes *= 2) {
    while (sums.passes() < passes) {
      sums.add_some_blocks();
      checkpoint.reach();
    }
    EntropyBounds bounds = sums.bounds();
    const double gap = bounds.upper.value - bounds.lower.value;
    // Twice the work has to buy a tenth of the gap, and the gap has to matter.
    if (passes >= source.most_passes || gap > 0.9 * last_gap || gap < bounds.lower.error) {
      return bounds;
    }
    last_gap = gap;
  }
}

double bounds_pass_seconds(size_t rows, size_t units) {
  const auto n = static_cast<double>(units);
  const auto scored = static_cast<double>(bounded_row_count(rows / 5, units));
  return static_cast<double>(rows) * (2e-9 * n + scored * (3e-10 + 1.4e-11 * n));
}

}  // namespace abstrata
