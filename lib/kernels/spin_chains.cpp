#include "kernels/spin_chains.h"

#include <algorithm>
#include <numbers>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/spin_chains.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/random_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace {

using Shorts = hn::ScalableTag<int16_t>;
using Vector = hn::Vec<Shorts>;
constexpr Shorts shorts;
constexpr hn::Repartition<int32_t, Shorts> ints;
constexpr hn::Repartition<uint32_t, Shorts> unsigned_ints;
constexpr hn::Repartition<float, Shorts> floats;
constexpr size_t lanes = hn::MaxLanes(shorts);
constexpr size_t group_size = SpinTables::group_size;

// A tile is two vectors of chains: the same lanes of each half of a block.
constexpr size_t halves = 2;
constexpr size_t half_block = 32;

/// A group's state k in each chain of a tile, as the bytes 2k and 2k + 1 that index a table.
struct HWY_ALIGN_MAX GroupState {
  int16_t codes[halves][lanes];
};

HWY_INLINE Vector member_bit(size_t member) { return hn::Set(shorts, 0x0202 << member); }

size_t tile_byte(size_t lane, size_t half) { return (half * half_block + lane) / 8; }

void load_tile(std::span<const uint64_t> block, size_t lane, std::vector<GroupState>& tile) {
  for (size_t group = 0; group < tile.size(); ++group) {
    const size_t first = group * group_size;
    for (size_t half = 0; half < halves; ++half) {
      Vector code = hn::Set(shorts, 0x0100);
      for (size_t unit = first; unit < std::min(first + group_size, block.size()); ++unit) {
        const uint64_t bits = block[unit] >> (8 * tile_byte(lane, half));
        const auto on = hn::LoadMaskBits(shorts, reinterpret_cast<const uint8_t*>(&bits));
        code = hn::Or(code, hn::IfThenElseZero(on, member_bit(unit - first)));
      }
      hn::Store(code, shorts, tile[group].codes[half]);
    }
  }
}

void store_tile(const std::vector<GroupState>& tile, size_t lane, std::span<uint64_t> block) {
  for (size_t unit = 0; unit < block.size(); ++unit) {
    for (size_t half = 0; half < halves; ++half) {
      const Vector code = hn::Load(shorts, tile[unit / group_size].codes[half]);
      hn::StoreMaskBits(shorts, hn::TestBit(code, member_bit(unit % group_size)),
                        reinterpret_cast<uint8_t*>(&block[unit]) + tile_byte(lane, half));
    }
  }
}

HWY_INLINE Vector look_up(const SpinTables::Table& table, size_t member, Vector code) {
  const auto* sums = reinterpret_cast<const int16_t*>(table.sums[member].data());
  return hn::TableLookupBytes(hn::LoadDup128(shorts, sums), code);
}

/// The fields of one group in a tile, in each unit's own steps.
struct GroupFields {
  HWY_INLINE GroupFields(const SpinTables& model, size_t group,
                         const std::vector<GroupState>& tile) {
    HWY_UNROLL(3)
    for (size_t member = 0; member < group_size; ++member) {
      const auto start = static_cast<int16_t>(model.units[group * group_size + member].start);
      sums[member][0] = sums[member][1] = hn::Set(shorts, start);
    }
    const SpinTables::Table* table = &model.tables(group, 0);
    for (const GroupState& sender : tile) {
      const Vector low = hn::Load(shorts, sender.codes[0]);
      const Vector high = hn::Load(shorts, sender.codes[1]);
      HWY_UNROLL(3)
      for (size_t member = 0; member < group_size; ++member) {
        sums[member][0] = hn::Add(sums[member][0], look_up(*table, member, low));
        sums[member][1] = hn::Add(sums[member][1], look_up(*table, member, high));
      }
      ++table;
    }
  }

  Vector sums[group_size][halves];
};

/// log2(u / (1 - u)) to within 2e-5, for u uniform in steps of 2^-23.
HWY_INLINE auto draw_log_odds(RandomVectors& random) {
  const auto one = hn::Set(unsigned_ints, 0x3f800000);
  const auto one_to_two =
      hn::BitCast(floats, hn::Or(hn::ShiftRight<9>(random.next(unsigned_ints)), one));
  const auto u = hn::Sub(one_to_two, hn::Set(floats, 1 - 0x1p-24F));
  const auto odds = hn::BitCast(unsigned_ints, hn::Div(u, hn::Sub(hn::Set(floats, 1), u)));
  // A float's bits are its logarithm but for a smooth function of the mantissa m: log2 m - m + 1.
  const auto m = hn::BitCast(floats, hn::OrAnd(one, odds, hn::Set(unsigned_ints, 0x007fffff)));
  auto rest = hn::MulAdd(hn::Set(floats, 0.0439332947F), m, hn::Set(floats, -0.40951854F));
  rest = hn::MulAdd(rest, m, hn::Set(floats, 1.61032915F));
  rest = hn::MulAdd(rest, m, hn::Set(floats, -3.52047706F));
  rest = hn::MulAdd(rest, m, hn::Set(floats, 4.06996965F));
  rest = hn::MulAdd(rest, m, hn::Set(floats, -1.79422212F));
  const auto bits = hn::ConvertTo(floats, hn::BitCast(ints, hn::Sub(odds, one)));
  return hn::MulAdd(bits, hn::Set(floats, 0x1p-23F), rest);
}

/// For each chain, the field above which a unit turns on. `line` maps log-odds to the unit's steps.
HWY_INLINE Vector draw_thresholds(RandomVectors& random, std::array<float, 2> line) {
  const auto draw = [&]() HWY_ATTR {
    const auto steps =
        hn::MulAdd(draw_log_odds(random), hn::Set(floats, line[0]), hn::Set(floats, line[1]));
    const auto bounded = hn::Clamp(steps, hn::Set(floats, -32768), hn::Set(floats, 32767));
    // Adding 1.5 x 2^23 leaves the nearest whole number in the low bits.
    return hn::BitCast(ints, hn::Add(bounded, hn::Set(floats, 0x1.8p23F)));
  };
  const auto even = draw();
  const auto odd = draw();
  return hn::BitCast(shorts, hn::OrAnd(hn::ShiftLeft<16>(odd), even, hn::Set(ints, 0xffff)));
}

HWY_INLINE void update_group(const SpinTables& model, size_t group,
                             const std::array<float, 2>* lines, RandomVectors& random,
                             std::vector<GroupState>& tile) {
  const GroupFields fields(model, group, tile);
  const SpinTables::Table& own = model.tables(group, group);
  HWY_UNROLL(2)
  for (size_t half = 0; half < halves; ++half) {
    const Vector before = hn::Load(shorts, tile[group].codes[half]);
    Vector code = before;
    HWY_UNROLL(3)
    for (size_t member = 0; member < group_size; ++member) {
      Vector field = fields.sums[member][half];
      if (member > 0) {
        field = hn::Add(hn::Sub(field, look_up(own, member, before)), look_up(own, member, code));
      }
      const auto on = hn::Gt(field, draw_thresholds(random, lines[member]));
      const Vector bit = member_bit(member);
      code = hn::IfThenElse(on, hn::Or(code, bit), hn::AndNot(bit, code));
    }
    hn::Store(code, shorts, tile[group].codes[half]);
  }
}

}  // namespace

void sweep_tiles(const SpinTables& model, std::span<const std::array<float, 2>> lines,
                 size_t sweeps, std::span<uint64_t> block, RandomLanes& stream) {
  std::vector<GroupState> tile(model.tables.rows);
  for (size_t lane = 0; lane < half_block; lane += lanes) {
    RandomVectors random(stream, 2 * lane);
    load_tile(block, lane, tile);
    for (size_t sweep = 0; sweep < sweeps; ++sweep) {
      for (size_t group = 0; group < tile.size(); ++group) {
        update_group(model, group, &lines[group * group_size], random, tile);
      }
    }
    store_tile(tile, lane, block);
  }
}

void weigh_tiles(const SpinTables& model, std::span<const uint64_t> block, double* energies) {
  std::vector<GroupState> tile(model.tables.rows);
  for (size_t lane = 0; lane < half_block; lane += lanes) {
    load_tile(block, lane, tile);
    HWY_ALIGN float totals[halves][2][lanes / 2] = {};  // Even chains, then odd ones.
    for (size_t group = 0; group < tile.size(); ++group) {
      const GroupFields fields(model, group, tile);
      HWY_UNROLL(3)
      for (size_t member = 0; member < group_size; ++member) {
        // A unit that is on brings its own term, and half of each coupling to another that is.
        const SpinTables::Unit& unit = model.units[group * group_size + member];
        const auto step = hn::Set(floats, static_cast<float>(unit.step / 2));
        const auto offset = hn::Set(floats, static_cast<float>((unit.own_term + unit.offset) / 2));
        const auto add = [&](auto field, auto code, float* total) HWY_ATTR {
          const auto on = hn::RebindMask(floats, hn::TestBit(code, hn::Set(ints, 2 << member)));
          const auto gain = hn::MulAdd(hn::ConvertTo(floats, field), step, offset);
          hn::Store(hn::Add(hn::Load(floats, total), hn::IfThenElseZero(on, gain)), floats, total);
        };
        HWY_UNROLL(2)
        for (size_t half = 0; half < halves; ++half) {
          const auto field = hn::BitCast(ints, fields.sums[member][half]);
          const auto code = hn::BitCast(ints, hn::Load(shorts, tile[group].codes[half]));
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

HWY_EXPORT(sweep_tiles);
HWY_EXPORT(weigh_tiles);

void sweep_block(const SpinTables& tables, double beta, size_t sweeps, SpinChains& chains,
                 size_t block) {
  const double weight = std::max(beta, 1e-12);
  std::vector<std::array<float, 2>> lines;
  lines.reserve(tables.units.size());
  for (const SpinTables::Unit& unit : tables.units) {
    // A whole number is above x if it is above x - 1/2 rounded to the nearest.
    const double per_step = 1 / (weight * unit.step);
    lines.push_back({static_cast<float>(std::numbers::ln2 * per_step),
                     static_cast<float>(-(unit.base + weight * unit.offset) * per_step - 0.5)});
  }
  const auto sweep = ABSTRATA_DISPATCH(sweep_tiles);
  sweep(tables, lines, sweeps, chains.states.row(block), chains.streams[block]);
}

std::array<double, 64> block_energies(const SpinTables& tables, const BitSlices& states,
                                      size_t block) {
  std::array<double, 64> energies{};
  ABSTRATA_DISPATCH(weigh_tiles)(tables, states.row(block), energies.data());
  return energies;
}

}  // namespace abstrata
#endif
