// Calibrates the entropy bounds and the ladder of models on planted sources:
//     bench_models bounds ROWS TRIALS UNITS...
//     bench_models ladder ROWS TRIALS UNITS...

#include <fmt/format.h>

#include <cstdio>
#include <string>

#include "support/planted_ladders.h"

namespace abstrata {
namespace {

/// Rows of the HFM near its critical point, whose input is a row's level.
PlantedLayer planted_hfm(size_t rows, size_t units, RandomKey key) {
  const std::vector<double> chances = level_probabilities({.n = units, .g = 0.7});
  PlantedLayer layer;
  for (size_t level = 0; level <= units; ++level) {
    const double free = level == 0 ? 0 : static_cast<double>(level - 1);
    layer.entropy += chances[level] * (free - std::log2(chances[level]));
  }
  layer.write_log_odds = [chances, key](size_t, size_t row, std::span<float> log_odds) {
    size_t level = 0;
    double rest = Random(key.with(row)).uniform();
    while (level < log_odds.size() && (rest -= chances[level]) > 0) ++level;
    for (size_t i = 0; i < log_odds.size(); ++i) {
      log_odds[i] = i + 1 < level ? 0.F : i + 1 == level ? 20.F : -20.F;
    }
  };
  layer.draw_states(rows, units, key);
  return layer;
}

PlantedLayer planted(const std::string& name, size_t rows, size_t units, RandomKey key) {
  if (name == "mixture") return planted_mixture(rows, units, 3, 1, key);
  if (name == "recording") return planted_mixture(rows, units, 2, 10, key);
  if (name == "chain") return planted_chain(rows, units, 0.2, key);
  if (name == "hfm") return planted_hfm(rows, units, key);
  if (name == "network") return planted_network(rows, units, key);
  return planted_triplets(rows, units, key);
}

void calibrate_bounds(size_t rows, size_t trials, size_t units) {
  for (const char* name : {"mixture", "recording", "chain", "hfm", "network"}) {
    size_t above = 0;
    size_t below = 0;
    double gap = 0;
    for (size_t trial = 0; trial < trials; ++trial) {
      const RandomKey key = RandomKey{}.with(units).with(trial);
      const PlantedLayer layer = planted(name, rows, units, key);
      Checkpoint unsaved;
      const EntropyBounds bounds =
          bound_entropy(layer.source(), layer.states,
                        split_rows(rows, layer.recording, key.with("split")).held_out, unsaved);
      above += bounds.lower.value - 2 * bounds.lower.error > layer.entropy ? 1 : 0;
      below += bounds.upper.value + 2 * bounds.upper.error < layer.entropy ? 1 : 0;
      gap += (bounds.upper.value - bounds.lower.value) / static_cast<double>(units * trials);
    }
    fmt::print(
        "{:9} {:3} units: of {} trials, lower 2 errors too high in {}, upper too low in {}; "
        "gap {:.4f} bits a unit\n",
        name, units, trials, above, below, gap);
  }
}

void calibrate_ladder(size_t rows, size_t trials, size_t units) {
  for (const std::string name : {"chain", "triplets"}) {
    for (size_t trial = 0; trial < trials; ++trial) {
      const RandomKey key = RandomKey{}.with(units).with(trial);
      const PlantedLayer layer = planted(name, rows, units, key);
      const Ladder ladder = ladder_of_planted(layer, key);
      const RungMeasures& ising = ladder.rungs[ising_place];
      fmt::print(
          "{:8} {:3} units: ising.kl_lower {:.4f} +- {:.4f}, truth {:.4f}; above the entropy: "
          "Ising {:.3f}, autoregressive {:.3f}\n",
          name, units, ising.kl_lower.value, ising.kl_lower.error,
          name == "chain" ? 0 : static_cast<double>(units) - layer.entropy,
          ising.cross_entropy.value - layer.entropy,
          ladder.rungs[autoregressive_place].cross_entropy.value - layer.entropy);
      std::fflush(stdout);
    }
  }
}

}  // namespace
}  // namespace abstrata

int main(int argc, char** argv) {
  using namespace abstrata;
  if (argc < 5) return 2;
  const auto calibrate = std::string(argv[1]) == "bounds" ? calibrate_bounds : calibrate_ladder;
  for (int i = 4; i < argc; ++i) {
    calibrate(std::stoul(argv[2]), std::stoul(argv[3]), std::stoul(argv[i]));
  }
}
