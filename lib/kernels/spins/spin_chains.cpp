#include "kernels/spins/spin_chains.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/spins/spin_chains.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fused-inl.h"
#include "kernels/random_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

using Shorts = hn::ScalableTag<int16_t>;
using Vector = hn::Vec<Shorts>;
using Part = SpinBlock::Part;
constexpr Shorts shorts;
constexpr hn::Repartition<int32_t, Shorts> ints;
constexpr hn::Repartition<uint32_t, Shorts> unsigned_ints;
constexpr hn::Repartition<float, Shorts> floats;
using Reals = hn::Vec<decltype(floats)>;
constexpr size_t lanes = hn::MaxLanes(shorts);
constexpr size_t group_size = SpinTables::group_size;

// A tile is two vectors of chains: the same lanes of each half of a block.
constexpr size_t halves = 2;
constexpr size_t half_block = 32;

HWY_INLINE Vector load_half(const SpinBlock::Lanes& from, size_t lane, size_t half) {
  return hn::Load(shorts, &from.values[half * half_block + lane]);
}

HWY_INLINE void store_half(Vector vector, SpinBlock::Lanes& to, size_t lane, size_t half) {
  hn::Store(vector, shorts, &to.values[half * half_block + lane]);
}

HWY_INLINE Vector member_bit(size_t member) { return hn::Set(shorts, 0x0202 << member); }

HWY_INLINE Vector look_up(const SpinTables::Table& table, size_t member, Vector code) {
  const auto* sums = reinterpret_cast<const int16_t*>(table.sums[member].data());
  return hn::TableLookupBytes(hn::LoadDup128(shorts, sums), code);
}

/// What some groups add to the fields of one group in a tile, in each unit's own steps.
struct GroupFields {
  /// From the groups `first` to `end`.
  HWY_INLINE GroupFields(const SpinTables::Table* tables, const SpinBlock::Lanes* codes,
                         size_t lane, size_t first, size_t end) {
    HWY_UNROLL(3)
    for (auto& sum : sums) sum[0] = sum[1] = hn::Zero(shorts);
    // Loading a step ahead keeps GCC from loading each code again for each member.
    Vector low = load_half(codes[first], lane, 0);
    Vector high = load_half(codes[first], lane, 1);
    HWY_UNROLL(2)
    for (size_t sender = first; sender < end; ++sender) {
      HWY_UNROLL(3)
      for (size_t member = 0; member < group_size; ++member) {
        sums[member][0] = hn::Add(sums[member][0], look_up(tables[sender], member, low));
        sums[member][1] = hn::Add(sums[member][1], look_up(tables[sender], member, high));
      }
      low = load_half(codes[sender + 1], lane, 0);
      high = load_half(codes[sender + 1], lane, 1);
    }
  }

  Vector sums[group_size][halves];
};

/// Sums the part `own`, adds the other part, and leaves `own` in `state`. The other is summed too
/// unless `state` has it.
HWY_INLINE GroupFields whole_fields(const SpinTables& model, size_t group, size_t lane, Part own,
                                    bool has_other, SpinBlock::State& state) {
  const auto sum_part = [&](bool earlier) HWY_ATTR {
    return GroupFields(&model.tables(group, 0), state.codes.data(), lane, earlier ? 0 : group,
                       earlier ? group : model.tables.columns);
  };
  SpinBlock::Lanes* const parts = &state.parts[group * group_size];
  if (!has_other) {
    const GroupFields other = sum_part(own != Part::earlier);
    HWY_UNROLL(6)
    for (size_t i = 0; i < group_size * halves; ++i) {
      store_half(other.sums[i / halves][i % halves], parts[i / halves], lane, i % halves);
    }
  }
  GroupFields fields = sum_part(own == Part::earlier);
  HWY_UNROLL(6)
  for (size_t i = 0; i < group_size * halves; ++i) {
    const size_t member = i / halves;
    const auto start = static_cast<int16_t>(model.units[group * group_size + member].start);
    const Vector other = load_half(parts[member], lane, i % halves);
    Vector& sum = fields.sums[member][i % halves];
    store_half(sum, parts[member], lane, i % halves);
    sum = hn::Add(sum, hn::Add(other, hn::Set(shorts, start)));
  }
  return fields;
}

/// Fills `values` with the log2-odds in favour of a flip above which it is made, to within 4e-5.
/// Each is a long chain of operations, which the CPU overlaps only if they come stage by stage.
template <size_t Count>
HWY_INLINE void draw_flip_odds(RandomVectors& random, Reals (&values)[Count]) {
  const auto one = hn::Set(unsigned_ints, 0x3f800000);
  constexpr float cap = SpinBlock::even_flips;
  HWY_UNROLL(6)
  for (auto& value : values) {
    const auto one_to_two =
        hn::BitCast(floats, hn::Or(hn::ShiftRight<9>(random.next(unsigned_ints)), one));
    const auto u = hn::Sub(one_to_two, hn::Set(floats, 1 - 0x1p-24F));
    value = hn::Max(u, hn::Mul(hn::Mul(u, u), hn::Set(floats, 1 / (cap * cap))));
  }
  // A float's bits are its logarithm but for a smooth function of the mantissa m: log2 m - m + 1.
  Reals m[Count];
  Reals rest[Count];
  HWY_UNROLL(6)
  for (size_t i = 0; i < Count; ++i) {
    const auto odds = hn::BitCast(unsigned_ints, values[i]);
    m[i] = hn::BitCast(floats, hn::OrAnd(one, odds, hn::Set(unsigned_ints, 0x007fffff)));
    values[i] = hn::ConvertTo(floats, hn::BitCast(ints, hn::Sub(odds, one)));
    rest[i] = hn::Set(floats, 0.0439332947F);
  }
  HWY_UNROLL(5)
  for (const float term : {-0.40951854F, 1.61032915F, -3.52047706F, 4.06996965F, -1.79422212F}) {
    HWY_UNROLL(6)
    for (size_t i = 0; i < Count; ++i)
      rest[i] = fused_multiply_add(rest[i], m[i], hn::Set(floats, term));
  }
  HWY_UNROLL(6)
  for (size_t i = 0; i < Count; ++i) {
    values[i] = fused_multiply_add(values[i], hn::Set(floats, 0x1p-23F), rest[i]);
  }
}

/// Turns the log-odds for a flip of `member`, in the even and the odd chains, into those for on.
HWY_INLINE void orient(Reals* log_odds, Vector code, size_t member) {
  const auto sign = hn::BitCast(ints, hn::SignBit(floats));
  const auto pair = hn::BitCast(ints, code);
  HWY_UNROLL(2)
  for (int odd = 0; odd < 2; ++odd) {
    const auto on =
        hn::And(hn::ShiftLeftSame(pair, 30 - 16 * odd - static_cast<int>(member)), sign);
    log_odds[odd] = hn::Xor(log_odds[odd], hn::BitCast(floats, on));
  }
}

/// For each chain, the field above which a unit turns on. `line` maps log-odds to the unit's steps.
HWY_INLINE Vector thresholds_of(const Reals* log_odds, std::array<float, 2> line) {
  const auto in_steps = [&](auto value) HWY_ATTR {
    const auto steps =
        fused_multiply_add(value, hn::Set(floats, line[0]), hn::Set(floats, line[1]));
    const auto bounded = hn::Clamp(steps, hn::Set(floats, -32768), hn::Set(floats, 32767));
    // Adding 1.5 x 2^23 leaves the nearest whole number in the low bits.
    return hn::BitCast(ints, hn::Add(bounded, hn::Set(floats, 0x1.8p23F)));
  };
  const auto even = in_steps(log_odds[0]);
  const auto odd = in_steps(log_odds[1]);
  return hn::BitCast(shorts, hn::OrAnd(hn::ShiftLeft<16>(odd), even, hn::Set(ints, 0xffff)));
}

/// The same where turning on also gains `gains[others]` of log-odds.
HWY_INLINE Vector thresholds_at_count(const Reals* log_odds, std::array<float, 2> line,
                                      const float* gains, Vector others) {
  const auto both = hn::BitCast(ints, others);
  const Reals lowered[2] = {
      hn::Sub(log_odds[0], hn::GatherIndex(floats, gains, hn::And(both, hn::Set(ints, 0xffff)))),
      hn::Sub(log_odds[1], hn::GatherIndex(floats, gains, hn::ShiftRight<16>(both)))};
  return thresholds_of(lowered, line);
}

template <bool Counts>
HWY_INLINE void update_group(const SpinTables& model, size_t group, size_t lane, bool later_is_kept,
                             const SpinBlock::Odds& odds, RandomVectors& random,
                             SpinBlock::State& state) {
  const std::array<float, 2>* const lines = &odds.lines[group * group_size];
  const Vector before[halves] = {load_half(state.codes[group], lane, 0),
                                 load_half(state.codes[group], lane, 1)};
  Reals log_odds[halves][2 * group_size];
  Vector thresholds[halves][group_size];
  HWY_UNROLL(2)
  for (size_t half = 0; half < halves; ++half) {
    draw_flip_odds(random, log_odds[half]);
    HWY_UNROLL(3)
    for (size_t member = 0; member < group_size; ++member) {
      orient(&log_odds[half][2 * member], before[half], member);
      thresholds[half][member] = thresholds_of(&log_odds[half][2 * member], lines[member]);
    }
  }
  const GroupFields fields = whole_fields(model, group, lane, Part::earlier, later_is_kept, state);
  const SpinTables::Table& own = model.tables(group, group);
  Vector codes[halves] = {before[0], before[1]};
  HWY_UNROLL(6)
  for (size_t i = 0; i < group_size * halves; ++i) {
    const size_t member = i / halves;
    const size_t half = i % halves;
    Vector& code = codes[half];
    Vector field = fields.sums[member][half];
    if (member > 0) {
      field =
          hn::Add(hn::Sub(field, look_up(own, member, before[half])), look_up(own, member, code));
    }
    const Vector bit = member_bit(member);
    auto on = hn::Gt(field, thresholds[half][member]);
    if (Counts && model.units[group * group_size + member].counted) {
      // A mask's vector is -1 where it is true.
      const Vector others = hn::Add(load_half(state.counts, lane, half),
                                    hn::VecFromMask(shorts, hn::TestBit(code, bit)));
      on = hn::Gt(field, thresholds_at_count(&log_odds[half][2 * member], lines[member],
                                             odds.gains.data(), others));
      store_half(hn::Sub(others, hn::VecFromMask(shorts, on)), state.counts, lane, half);
    }
    code = hn::IfThenElse(on, hn::Or(code, bit), hn::AndNot(bit, code));
  }
  store_half(codes[0], state.codes[group], lane, 0);
  store_half(codes[1], state.codes[group], lane, 1);
}

template <bool Counts>
void sweep_each_tile(const SpinTables& model, const SpinBlock::Odds& odds, SpinBlock::State& state,
                     RandomLanes& stream) {
  const bool later_is_kept = std::exchange(state.kept, Part::earlier) == Part::later;
  for (size_t lane = 0; lane < half_block; lane += lanes) {
    RandomVectors random(stream, 2 * lane);
    for (size_t group = 0; group < model.tables.rows; ++group) {
      update_group<Counts>(model, group, lane, later_is_kept, odds, random, state);
    }
  }
}

}  // namespace

void unpack_spins(std::span<const uint64_t> bits, SpinBlock::Lanes* codes) {
  for (size_t lane = 0; lane < 64; lane += lanes) {
    for (size_t first = 0; first < bits.size(); first += group_size) {
      Vector code = hn::Set(shorts, 0x0100);
      for (size_t unit = first; unit < std::min(first + group_size, bits.size()); ++unit) {
        const uint64_t word = bits[unit] >> lane;
        const auto on = hn::LoadMaskBits(shorts, reinterpret_cast<const uint8_t*>(&word));
        code = hn::Or(code, hn::IfThenElseZero(on, member_bit(unit - first)));
      }
      store_half(code, codes[first / group_size], lane, 0);
    }
  }
}

void pack_spins(const SpinBlock::Lanes* codes, std::span<uint64_t> bits) {
  for (size_t unit = 0; unit < bits.size(); ++unit) {
    for (size_t lane = 0; lane < 64; lane += lanes) {
      const Vector code = load_half(codes[unit / group_size], lane, 0);
      hn::StoreMaskBits(shorts, hn::TestBit(code, member_bit(unit % group_size)),
                        reinterpret_cast<uint8_t*>(&bits[unit]) + lane / 8);
    }
  }
}

void sweep_tiles(const SpinTables& model, const SpinBlock::Odds& odds, SpinBlock::State& state,
                 RandomLanes& stream) {
  (model.by_count.empty() ? sweep_each_tile<false> : sweep_each_tile<true>)(model, odds, state,
                                                                            stream);
}

void weigh_tiles(const SpinTables& model, SpinBlock::State& state, double* energies) {
  const bool earlier_is_kept = std::exchange(state.kept, Part::later) == Part::earlier;
  for (size_t lane = 0; lane < half_block; lane += lanes) {
    HWY_ALIGN float totals[halves][2][lanes / 2] = {};  // Even chains, then odd ones.
    for (size_t group = 0; group < model.tables.rows; ++group) {
      const GroupFields fields =
          whole_fields(model, group, lane, Part::later, earlier_is_kept, state);
      HWY_UNROLL(3)
      for (size_t member = 0; member < group_size; ++member) {
        // A unit that is on brings its own term, and half of each coupling to another that is.
        const SpinTables::Unit& unit = model.units[group * group_size + member];
        const auto step = hn::Set(floats, static_cast<float>(unit.step / 2));
        const auto offset = hn::Set(floats, static_cast<float>((unit.own_term + unit.offset) / 2));
        const auto add = [&](auto field, auto code, float* total) HWY_ATTR {
          const auto on = hn::RebindMask(floats, hn::TestBit(code, hn::Set(ints, 2 << member)));
          const auto gain = fused_multiply_add(hn::ConvertTo(floats, field), step, offset);
          hn::Store(hn::Add(hn::Load(floats, total), hn::IfThenElseZero(on, gain)), floats, total);
        };
        HWY_UNROLL(2)
        for (size_t half = 0; half < halves; ++half) {
          const auto field = hn::BitCast(ints, fields.sums[member][half]);
          const auto code = hn::BitCast(ints, load_half(state.codes[group], lane, half));
          add(hn::ShiftRight<16>(hn::ShiftLeft<16>(field)), code, totals[half][0]);
          add(hn::ShiftRight<16>(field), hn::ShiftRight<16>(code), totals[half][1]);
        }
      }
    }
    for (size_t half = 0; half < halves; ++half) {
      for (size_t i = 0; i < lanes; ++i) {
        energies[half * half_block + lane + i] = totals[half][i % 2][i / 2];
      }
    }
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(unpack_spins);
HWY_EXPORT(pack_spins);
HWY_EXPORT(sweep_tiles);
HWY_EXPORT(weigh_tiles);

SpinBlock::SpinBlock(const SpinTables& tables)
    : tables_(tables),
      state_{std::vector<Lanes>(tables.tables.rows + 1), std::vector<Lanes>(tables.units.size())},
      odds_{std::vector<std::array<float, 2>>(tables.units.size()),
            std::vector<float>(tables.by_count.size())} {}

void SpinBlock::load(std::span<const uint64_t> bits) {
  ABSTRATA_DISPATCH(unpack_spins)(bits, state_.codes.data());
  state_.kept = Part::neither;
  if (tables_.by_count.empty()) return;
  state_.counts = {};
  for (size_t unit = 0; unit < bits.size(); ++unit) {
    if (!tables_.units[unit].counted) continue;
    for_each_set_bit(bits.subspan(unit, 1), [&](size_t chain) { ++state_.counts.values[chain]; });
  }
}

void SpinBlock::store(std::span<uint64_t> bits) const {
  ABSTRATA_DISPATCH(pack_spins)(state_.codes.data(), bits);
}

void SpinBlock::sweep(double beta, size_t sweeps, RandomLanes& stream) {
  if (std::exchange(beta_, beta) != beta) {
    const double weight = std::max(beta, 1e-12);
    std::ranges::transform(tables_.units, odds_.lines.begin(), [&](const SpinTables::Unit& unit) {
      // A whole number is above x if it is above x - 1/2 rounded to the nearest.
      const double per_step = 1 / (weight * unit.step);
      return std::array{static_cast<float>(std::numbers::ln2 * per_step),
                        static_cast<float>(-(unit.base + weight * unit.offset) * per_step - 0.5)};
    });
    for (size_t count = 0; count + 1 < tables_.by_count.size(); ++count) {
      const double gain = tables_.by_count[count + 1] - tables_.by_count[count];
      odds_.gains[count] = static_cast<float>(beta * gain / std::numbers::ln2);
    }
  }
  for (size_t i = 0; i < sweeps; ++i) {
    ABSTRATA_DISPATCH(sweep_tiles)(tables_, odds_, state_, stream);
  }
}

std::array<double, 64> SpinBlock::energies() {
  std::array<double, 64> result{};
  ABSTRATA_DISPATCH(weigh_tiles)(tables_, state_, result.data());
  for (size_t chain = 0; chain < result.size() && !tables_.by_count.empty(); ++chain) {
    result[chain] += tables_.by_count[state_.counts.values[chain]];
  }
  return result;
}

}  // namespace abstrata
#endif
