#include "kernels/floats/nade.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/floats/nade.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/floats/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

// A tile of sums is two vectors wide, and takes half of the registers.
constexpr size_t tile_width = 2 * float_lanes;
constexpr size_t tile_height = float_lanes == 16 ? 8 : 4;

struct Pair {
  static HWY_INLINE Pair load(const float* values) {
    return {hn::Load(floats, values), hn::Load(floats, values + float_lanes)};
  }
  static HWY_INLINE Pair zero() { return {hn::Zero(floats), hn::Zero(floats)}; }
  HWY_INLINE void store(float* values) const {
    hn::Store(low, floats, values);
    hn::Store(high, floats, values + float_lanes);
  }
  HWY_INLINE void add(float factor, const Pair& terms) {
    low = fused_multiply_add(all(factor), terms.low, low);
    high = fused_multiply_add(all(factor), terms.high, high);
  }
  HWY_INLINE void add_where_positive(const Pair& gate, float factor, const Pair& terms) {
    low = hn::IfThenElse(gate.low > hn::Zero(floats),
                         fused_multiply_add(all(factor), terms.low, low), low);
    high = hn::IfThenElse(gate.high > hn::Zero(floats),
                          fused_multiply_add(all(factor), terms.high, high), high);
  }
  HWY_INLINE void subtract(float factor, const Pair& terms) {
    low = fused_multiply_add(all(factor), hn::Neg(terms.low), low);
    high = fused_multiply_add(all(factor), hn::Neg(terms.high), high);
  }
  HWY_INLINE Pair rectified() const {
    return {hn::Max(low, hn::Zero(floats)), hn::Max(high, hn::Zero(floats))};
  }

  FloatVector low;
  FloatVector high;
};

/// The next row's entry lies `panel_width` further on.
template <class Floats>
HWY_INLINE auto* at(Floats& matrix, size_t row, size_t column) {
  return matrix.line(column / panel_width, row) + column % panel_width;
}

/// Adds to each `sums[t]` the sum over k < `count` of left[t x panel_width + k] x line k of right.
HWY_INLINE void add_product(const float* left, const float* right, size_t count, Pair* sums) {
  for (size_t k = 0; k < count; ++k) {
    const Pair terms = Pair::load(right + k * panel_width);
    HWY_UNROLL(8)
    for (size_t t = 0; t < tile_height; ++t) sums[t].add(left[t * panel_width + k], terms);
  }
}

HWY_INLINE void predict_directly(const Panels<float>& direct, const float* base, size_t row,
                                 NadeBatch& batch) {
  for (size_t top = 0; top < direct.rows(); top += tile_height) {
    Pair sums[tile_height];
    HWY_UNROLL(8)
    for (size_t t = 0; t < tile_height; ++t) sums[t] = {all(base[top + t]), all(base[top + t])};
    for (size_t k = 0; k < top + tile_height; k += panel_width) {
      add_product(at(direct, top, k), at(batch.by_input, k, row),
                  std::min(panel_width, top + tile_height - k), sums);
    }
    HWY_UNROLL(8)
    for (size_t t = 0; t < tile_height; ++t) sums[t].store(at(batch.signals, top + t, row));
  }
}

HWY_INLINE void predict_through(const NadeWeights& weights, size_t first_hidden, size_t row,
                                NadeBatch& batch) {
  const float* const inputs = at(weights.inputs, 0, first_hidden);
  const float* const outputs = at(weights.outputs, 0, first_hidden);
  const float* const values = at(batch.by_input, 0, row);
  float* const signals = at(batch.signals, 0, row);
  Pair sums[tile_height];
  HWY_UNROLL(8)
  for (Pair& sum : sums) sum = Pair::zero();
  for (size_t i = 0, end = batch.units * panel_width; i < end; i += panel_width) {
    const Pair x = Pair::load(values + i);
    Pair log_odds = Pair::load(signals + i);
    HWY_UNROLL(8)
    for (size_t t = 0; t < tile_height; ++t) {
      sums[t].add(inputs[i + t], x);
      log_odds.add(outputs[i + t], sums[t].rectified());
    }
    log_odds.store(signals + i);
  }
  HWY_ALIGN_MAX float last[tile_height][tile_width];
  HWY_UNROLL(8)
  for (size_t t = 0; t < tile_height; ++t) sums[t].store(last[t]);
  float* const hidden = at(batch.hidden, row, first_hidden);
  for (size_t r = 0; r < tile_width; ++r) {
    HWY_UNROLL(8)
    for (size_t t = 0; t < tile_height; ++t) hidden[r * panel_width + t] = last[t][r];
  }
}

/// Goes back through the units, taking each input off the hidden sums again, which is quicker than
/// keeping them all.
HWY_INLINE void propagate_back(const NadeWeights& weights, const NadeBatch& batch, size_t row,
                               size_t first_hidden, NadeWeights& gradient) {
  constexpr size_t height = tile_height / 2;
  const float* const inputs = at(weights.inputs, 0, first_hidden);
  const float* const outputs = at(weights.outputs, 0, first_hidden);
  const float* const values = at(batch.by_input, 0, row);
  const float* const errors = at(batch.signals, 0, row);
  float* const input_slopes = at(gradient.inputs, 0, first_hidden);
  float* const output_slopes = at(gradient.outputs, 0, first_hidden);
  Pair sums[height];
  Pair slopes[height];
  HWY_UNROLL(4)
  for (size_t t = 0; t < height; ++t) {
    sums[t] = Pair::load(at(batch.hidden, row + t, first_hidden));
    slopes[t] = Pair::zero();
  }
  for (size_t i = batch.units * panel_width; i > 0;) {
    i -= panel_width;
    const Pair input = Pair::load(inputs + i);
    const Pair output = Pair::load(outputs + i);
    Pair input_slope = Pair::load(input_slopes + i);
    Pair output_slope = Pair::load(output_slopes + i);
    HWY_UNROLL(4)
    for (size_t t = 0; t < height; ++t) {
      output_slope.add(errors[i + t], sums[t].rectified());
      slopes[t].add_where_positive(sums[t], errors[i + t], output);
      input_slope.add(values[i + t], slopes[t]);
      sums[t].subtract(values[i + t], input);
    }
    input_slope.store(input_slopes + i);
    output_slope.store(output_slopes + i);
  }
}

/// 1 or 0 in each lane, for the bits of `words` from `first` on.
HWY_INLINE FloatVector bits_as_floats(std::span<const uint64_t> words, size_t first) {
  const hn::ScalableTag<uint32_t> lanes;
  const auto bits = hn::Set(lanes, static_cast<uint32_t>(words[first / 64] >> (first % 64)));
  const auto set = hn::TestBit(bits, hn::Set(lanes, 1) << hn::Iota(lanes, 0));
  return hn::IfThenElseZero(hn::RebindMask(floats, set), all(1));
}

/// The log-odds, in bits, against the value that a unit has.
HWY_INLINE FloatVector odds_against(const NadeBatch& batch, size_t unit, size_t row) {
  const FloatVector x = hn::Load(floats, at(batch.signals, unit, row));
  const auto on = hn::Load(floats, at(batch.by_input, unit + 1, row)) > hn::Zero(floats);
  return hn::IfThenElse(on, hn::Neg(x), x) * all(std::numbers::log2e_v<float>);
}

}  // namespace

void load_batch(const BitMatrix& bits, const float* means, NadeBatch& batch) {
  const BitMatrix columns = transposed(bits);
  for (size_t k = 0; k < bits.columns(); k += float_lanes) {
    const FloatVector mean = hn::LoadU(floats, means + k);
    for (size_t row = 0; row < bits.rows(); ++row) {
      hn::Store(bits_as_floats(bits.row(row), k) - mean, floats, at(batch.by_row, row, k));
    }
  }
  for (size_t k = 0; k < bits.columns(); ++k) {
    for (size_t row = 0; row < bits.rows(); row += float_lanes) {
      hn::Store(bits_as_floats(columns.row(k), row) - all(means[k]), floats,
                at(batch.by_input, k, row));
    }
  }
}

void predict_panel(const NadeWeights& weights, const float* base, size_t panel, NadeBatch& batch) {
  for (size_t row = panel * panel_width; row < (panel + 1) * panel_width; row += tile_width) {
    predict_directly(weights.direct, base, row, batch);
    for (size_t h = 0; h < weights.inputs.columns(); h += tile_height) {
      predict_through(weights, h, row, batch);
    }
  }
}

void write_panel_costs(const NadeBatch& batch, size_t panel, double* costs) {
  constexpr size_t run = 64;  // Factors of at most 2 that share a logarithm.
  std::fill_n(costs, panel_width, 0);
  for (size_t first = 0; first < panel_width; first += float_lanes) {
    for (size_t top = 0; top < batch.units; top += run) {
      FloatVector product = all(1);
      FloatVector sum = hn::Zero(floats);
      for (size_t unit = top; unit < std::min(top + run, batch.units); ++unit) {
        const FloatVector x = odds_against(batch, unit, panel * panel_width + first);
        product *= all(1) + power_of_two(hn::Neg(hn::Abs(x)));
        sum += hn::Max(x, hn::Zero(floats));
      }
      HWY_ALIGN_MAX float lanes[2][float_lanes];
      hn::Store(product, floats, lanes[0]);
      hn::Store(sum, floats, lanes[1]);
      for (size_t i = 0; i < float_lanes; ++i) {
        costs[first + i] += std::log2(static_cast<double>(lanes[0][i])) + lanes[1][i];
      }
    }
  }
}

void find_panel_errors(size_t panel, NadeBatch& batch) {
  for (size_t row = panel * panel_width; row < (panel + 1) * panel_width; row += float_lanes) {
    for (size_t unit = 0; unit < batch.units; ++unit) {
      const FloatVector odds = power_of_two(hn::Min(odds_against(batch, unit, row), all(30)));
      const FloatVector value = hn::Load(floats, at(batch.by_input, unit + 1, row));
      hn::Store(hn::CopySignToAbs(odds / (all(1) + odds), value), floats,
                at(batch.signals, unit, row));
    }
  }
}

void add_hidden_panel(const NadeWeights& weights, const NadeBatch& batch, size_t panel,
                      NadeWeights& gradient) {
  for (size_t h = panel * panel_width; h < (panel + 1) * panel_width; h += tile_width) {
    for (size_t row = 0; row < batch.hidden.rows(); row += tile_height / 2) {
      propagate_back(weights, batch, row, h, gradient);
    }
  }
}

void add_direct_panel(const NadeBatch& batch, size_t panel, Panels<float>& gradient) {
  const size_t first = panel * panel_width;
  for (size_t k = first; k < first + panel_width; k += tile_width) {
    for (size_t top = k; top < gradient.rows(); top += tile_height) {
      Pair sums[tile_height];
      HWY_UNROLL(8)
      for (size_t t = 0; t < tile_height; ++t) sums[t] = Pair::load(at(gradient, top + t, k));
      for (size_t row = 0; row < batch.by_row.rows(); row += panel_width) {
        add_product(at(batch.signals, top, row), at(batch.by_row, row, k), panel_width, sums);
      }
      HWY_UNROLL(8)
      for (size_t t = 0; t < tile_height; ++t) sums[t].store(at(gradient, top + t, k));
    }
  }
  // No unit may see itself or those after it.
  for (size_t i = 0; i < std::min(panel_width, gradient.rows() - first); ++i) {
    std::fill_n(gradient.line(panel, first + i) + i + 1, panel_width - i - 1, 0.F);
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(load_batch);
HWY_EXPORT(predict_panel);
HWY_EXPORT(write_panel_costs);
HWY_EXPORT(find_panel_errors);
HWY_EXPORT(add_hidden_panel);
HWY_EXPORT(add_direct_panel);

NadeWeights::NadeWeights(size_t units, size_t hidden)
    : inputs((units + 7) / 8 * 8, hidden), outputs(inputs), direct(inputs.rows(), inputs.rows()) {}

NadeBatch::NadeBatch(const NadeWeights& weights, size_t rows)
    : by_row(rows, weights.direct.rows() + 1),
      by_input(weights.direct.rows() + 1, rows),
      signals(weights.direct.rows(), rows),
      hidden(rows, weights.inputs.columns()) {}

void NadeBatch::load(const BitMatrix& bits, std::span<const float> means) {
  units = bits.columns() - 1;
  ABSTRATA_DISPATCH(load_batch)(bits, means.data(), *this);
}

void NadeBatch::predict(const NadeWeights& weights, std::span<const float> base, size_t panel) {
  ABSTRATA_DISPATCH(predict_panel)(weights, base.data(), panel, *this);
}

void NadeBatch::write_costs(size_t panel, std::span<double, panel_width> costs) const {
  ABSTRATA_DISPATCH(write_panel_costs)(*this, panel, costs.data());
}

void NadeBatch::find_errors(size_t panel) { ABSTRATA_DISPATCH(find_panel_errors)(panel, *this); }

void NadeBatch::add_hidden_gradient(const NadeWeights& weights, size_t panel,
                                    NadeWeights& gradient) const {
  ABSTRATA_DISPATCH(add_hidden_panel)(weights, *this, panel, gradient);
}

void NadeBatch::add_direct_gradient(size_t panel, NadeWeights& gradient) const {
  ABSTRATA_DISPATCH(add_direct_panel)(*this, panel, gradient.direct);
}

}  // namespace abstrata
#endif
