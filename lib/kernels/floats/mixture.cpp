#include "kernels/floats/mixture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/floats/mixture.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/floats/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

constexpr size_t products = ProductBlock::most_products;

/// Writes the log probability of `state` under the eight vectors of products from `first` on, and
/// returns the greatest in each lane.
HWY_INLINE FloatVector score_state(const Panels<float>& table, size_t first,
                                   std::span<const uint64_t> state, float* scores) {
  const float* const start = table.line(first / panel_width, 0);
  const size_t stride = table.rows() * panel_width;
  const auto entry = [=](size_t unit, size_t i) HWY_ATTR {
    const size_t column = i * float_lanes;
    return hn::Load(
        floats, start + column / panel_width * stride + column % panel_width + unit * panel_width);
  };
  FloatVector sums[8];
  HWY_UNROLL(8)
  for (size_t i = 0; i < 8; ++i) sums[i] = entry(table.rows() - 1, i);
  for (size_t word = 0; word < state.size(); ++word) {
    for (uint64_t rest = state[word]; rest != 0; rest &= rest - 1) {
      const size_t unit = 64 * word + static_cast<size_t>(std::countr_zero(rest));
      HWY_UNROLL(8)
      for (size_t i = 0; i < 8; ++i) sums[i] += entry(unit, i);
    }
  }
  FloatVector greatest = sums[0];
  HWY_UNROLL(8)
  for (size_t i = 0; i < 8; ++i) {
    hn::Store(sums[i], floats, scores + first + i * float_lanes);
    greatest = hn::Max(greatest, sums[i]);
  }
  return greatest;
}

/// The sum of 2^(score - shift), in an order that no vector width changes.
HWY_INLINE float sum_of_powers(const float* scores, FloatVector shift) {
  HWY_ALIGN_MAX float sums[16];
  for (size_t first = 0; first < 16; first += float_lanes) {
    FloatVector sum = hn::Zero(floats);
    HWY_UNROLL(8)
    for (size_t i = first; i < products; i += 16) {
      sum += power_of_two(hn::Load(floats, scores + i) - shift);
    }
    hn::Store(sum, floats, sums + first);
  }
  const hn::FixedTag<float, 4> four;
  hn::Store((hn::Load(four, sums) + hn::Load(four, sums + 4)) +
                (hn::Load(four, sums + 8) + hn::Load(four, sums + 12)),
            four, sums);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

void sum_products(const Panels<float>& table, const BitMatrix& states, TinyNumber* sums) {
  for (size_t row = 0; row < states.rows(); ++row) {
    HWY_ALIGN_MAX float scores[products];
    FloatVector greatest = all(-INFINITY);
    for (size_t first = 0; first < products; first += 8 * float_lanes) {
      greatest = hn::Max(greatest, score_state(table, first, states.row(row), scores));
    }
    const FloatVector shift = hn::Floor(hn::MaxOfLanes(floats, greatest));
    sums[row] = {sum_of_powers(scores, shift), hn::GetLane(shift)};
  }
}

/// With t = 2^-|x|, the likelier value of a unit costs log2(1 + t), and the other |x| more.
void normalise_products(Panels<float>& table, double* zeros, double* entropies) {
  constexpr size_t run = 64;  // Factors of at most 2 that share a logarithm.
  const size_t units = table.rows() - 1;
  for (size_t first = 0; first < products; first += float_lanes) {
    for (size_t top = 0; top < units; top += run) {
      FloatVector product = all(1);
      FloatVector positive = hn::Zero(floats);
      FloatVector surprise = hn::Zero(floats);
      for (size_t unit = top; unit < std::min(top + run, units); ++unit) {
        const FloatVector x = hn::Load(floats, &table(unit, first));
        const FloatVector tail = power_of_two(hn::Neg(hn::Abs(x)));
        product *= all(1) + tail;
        positive += hn::Max(x, hn::Zero(floats));
        surprise += hn::Abs(x) * tail / (all(1) + tail);
      }
      HWY_ALIGN_MAX float lanes[3][float_lanes];
      hn::Store(product, floats, lanes[0]);
      hn::Store(positive, floats, lanes[1]);
      hn::Store(surprise, floats, lanes[2]);
      for (size_t i = 0; i < float_lanes; ++i) {
        const double likeliest = std::log2(static_cast<double>(lanes[0][i]));
        zeros[first + i] -= likeliest + lanes[1][i];
        entropies[first + i] += likeliest + lanes[2][i];
      }
    }
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(sum_products);
HWY_EXPORT(normalise_products);

ProductBlock::ProductBlock(const Matrix<float>& log_odds, const BitMatrix& flipped)
    : table(log_odds.columns + 1, most_products), entropies(most_products) {
  const size_t units = log_odds.columns;
  for (size_t unit = 0; unit < units; ++unit) {
    const float factor = (flipped(0, unit) ? -1.F : 1.F) * std::numbers::log2e_v<float>;
    for (size_t i = 0; i < log_odds.rows; ++i) table(unit, i) = factor * log_odds(i, unit);
  }
  std::vector<double> zeros(most_products);
  ABSTRATA_DISPATCH(normalise_products)(table, zeros.data(), entropies.data());
  entropies.resize(log_odds.rows);
  for (size_t i = 0; i < most_products; ++i) {
    table(units, i) = i < log_odds.rows ? static_cast<float>(zeros[i]) : -INFINITY;
  }
}

std::vector<TinyNumber> ProductBlock::summed_probabilities(const BitMatrix& states) const {
  std::vector<TinyNumber> sums(states.rows());
  ABSTRATA_DISPATCH(sum_products)(table, states, sums.data());
  return sums;
}

}  // namespace abstrata
#endif
