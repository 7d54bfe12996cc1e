// The rates in docs/assemblies.md: bench_assemblies [RECORDINGS [PART OF A ROW'S NAME]].

#include "analysis/assemblies/assemblies.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "analysis/assemblies/reactivation.h"
#include "support/recordings.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// The share of its trials that succeeded, in percent.
struct Tally {
  void add(bool success) {
    successes += success ? 1 : 0;
    ++trials;
  }
  double percent() const { return 100 * successes / std::max(trials, 1.0); }

  double successes = 0;
  double trials = 0;
};

SimulatedCells activated(SimulatedCells cells, double activations) {
  cells.activations = activations;
  return cells;
}

void print_rates(const std::string& name, const SimulatedCells& cells, size_t recordings) {
  Tally invented, counted, exact, replay_invented, replay, change_invented, change, lasting;
  Checkpoint unsaved;
  for (uint64_t seed = 0; seed < recordings; ++seed) {
    const auto find = [&](const Samples& activity) {
      return find_assemblies(activity, 10, 99, RandomKey{}.with(seed), unsaved);
    };
    const Samples quiet = cells.record(seed);
    invented.add(find(quiet).count() > 0);
    const Assemblies found = find(activated(cells, 0.02).record(seed, 1));
    counted.add(found.count() == cells.assemblies);
    for (size_t k = 0; k < cells.assemblies; ++k) {
      exact.add(std::ranges::count(found.members, cells.members(k)) > 0);
    }
    const auto follow = [&](const Samples& activity) {
      return measure_reactivation(activity, found.weights, unsaved).excess;
    };
    // The earlier epochs have independent cells, so the population's state changes too.
    const SimulatedCells calm{cells.cells, cells.bins, cells.rate};
    const std::vector<Excess> before = follow(calm.record(seed, 2));
    const std::vector<Excess> none = follow(quiet);
    const std::vector<Excess> some = follow(activated(cells, 0.003).record(seed, 3));
    const std::vector<Excess> again = follow(activated(cells, 0.003).record(seed, 4));
    for (size_t k = 0; k < none.size(); ++k) {
      replay_invented.add(p_value_of(none[k]) < 0.05);
      replay.add(p_value_of(some[k]) < 0.05);
      change_invented.add(change_between(before[k], none[k]).p_value < 0.05);
      change.add(change_between(none[k], some[k]).p_value < 0.05);
      lasting.add(change_between(some[k], again[k]).p_value < 0.05);
    }
  }
  fmt::print("| {} ", name);
  for (const Tally& tally :
       {invented, replay_invented, change_invented, lasting, counted, exact, replay, change}) {
    fmt::print("| {:.0f} ", tally.percent());
  }
  fmt::print("|\n");
  std::fflush(stdout);
}

}  // namespace
}  // namespace abstrata

int main(int count, char** words) {
  using abstrata::SimulatedCells;
  abstrata::set_thread_count(1);
  const std::vector<std::pair<std::string, SimulatedCells>> rows{
      {"Independent cells", {}},
      {"A faint slow gain", {.gain = 0.12}},
      {"A slow gain", {.gain = 0.5}},
      {"A slow gain, uneven", {.gain = 1, .uneven = true}},
      {"Up and down states", {.rate = 0.15, .down = 0.97}},
      {"Up and down states, uneven", {.rate = 0.15, .down = 1, .uneven = true}},
      {"Population bursts", {.ripples = 0.02}},
      {"Each cell drifts", {.own = 0.6}},
      {"Each cell bursts", {.rate = 0.05, .own = 1.2, .own_bins = 3}},
      {"Gain, states and drifts", {.rate = 0.15, .gain = 0.5, .down = 0.97, .own = 0.6}},
      {"The same, a third as long",
       {.bins = 2000, .rate = 0.15, .gain = 0.5, .down = 0.97, .own = 0.6}},
      {"Sparse cells, with states", {.rate = 0.01, .down = 0.97}},
      {"20 cells, with states", {.cells = 20, .rate = 0.15, .down = 0.97, .assemblies = 1}},
      {"Five times as long, with a gain", {.bins = 30000, .gain = 0.5}}};
  for (const auto& [name, cells] : rows) {
    if (count > 2 && name.find(words[2]) == std::string::npos) continue;
    abstrata::print_rates(name, cells, count > 1 ? std::stoul(words[1]) : 60);
  }
}
