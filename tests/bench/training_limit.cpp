// The hardware's limit for training the paper's ten layers: the cache lines of weights that the
// Gibbs steps of an update must load, over the rate of a loop that only loads and adds from L1.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/stopwatch.h"
#include "data/reader.h"
#include "kernels/instruction_set.h"
#include "network/sampling/chains.h"
#include "network/training.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/training_limit.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fields/shorts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {

/// Sums `table` into its first rows, so that no pass can be left out.
HWY_FLATTEN void sum_lines(Panels<int16_t>& table, size_t passes) {
  int16_t* const lines = table.line(0, 0);
  const size_t size = table.rows() * panel_width;
  auto sums = Lines<4>::all(0);
  for (size_t pass = 0; pass < passes; ++pass) {
    for (size_t i = 0; i < size; i += 4 * panel_width) {
      sums = sums + Lines<4>::load(lines + i, panel_width);
    }
    sums.store(lines, panel_width);
  }
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(sum_lines);

namespace {

double lines_per_second() {
  constexpr size_t passes = 4000;
  Panels<int16_t> table(384, panel_width);
  double least = INFINITY;
  for (int run = 0; run < 100; ++run) {
    const Stopwatch watch;
    ABSTRATA_DISPATCH(sum_lines)(table, passes);
    least = std::min(least, watch.seconds());
  }
  return passes * table.rows() / least;
}

/// Counts the units of `now` that differ from `last`, which then becomes `now`.
size_t take_flips(BitMatrix& last, const BitMatrix& now) {
  std::ranges::transform(last.words(), now.words(), last.words().begin(), std::bit_xor());
  return count_ones(std::exchange(last, now).words());
}

/// A unit that flips needs its row of weights once.
double lines_in_update(const Rbm& rbm, const BitMatrix& data, const TrainingOptions& options) {
  const RoundedRbm model(rbm);
  std::vector<RandomLanes> streams = chain_streams(std::min<size_t>(data.rows(), 2048), {});
  Chains chains(model, streams);
  BitMatrix visible = chains.visible;
  BitMatrix hidden = chains.hidden;
  copy_rows(data, 0, chains.count(), chains.visible, 0);
  double lines = take_flips(visible, chains.visible) * panels_for(rbm.units());
  for (size_t step = 0; step < options.steps; ++step) {
    chains.gibbs(1);
    lines += take_flips(hidden, chains.hidden) * panels_for(rbm.inputs()) +
             take_flips(visible, chains.visible) * panels_for(rbm.units());
  }
  return lines * options.batch / chains.count();
}

/// The mean over the first ten epochs. Each is taken at its end, when fewest units flip.
double mean_lines_in_update(BitMatrix data) {
  constexpr uint64_t epochs = 10;
  const TrainingOptions options{.epochs = 1};
  Checkpoint never;
  double lines = 0;
  for (const uint64_t units : {500, 250, 120, 60, 30, 25, 20, 15, 10, 5}) {
    const RandomKey key = RandomKey{}.with(units);
    TrainedLayer layer{initial_rbm(data, units, key)};
    for (uint64_t epoch = 0; epoch < epochs; ++epoch) {
      layer = train_layer(layer.rbm, data, options, key.with(epoch), never);
      lines += lines_in_update(layer.rbm, data, options) / epochs;
    }
    data = layer.response.states;
  }
  return lines;
}

}  // namespace
}  // namespace abstrata

int main(int argc, char** argv) {
  using namespace abstrata;
  if (argc != 2) {
    fmt::print(stderr, "Usage: bench_training_limit IMAGES\n");
    return 2;
  }
  const double lines = mean_lines_in_update(read_bits(argv[1]));
  fmt::print("{:.2f} million lines an update\n", lines / 1e6);
  for (const std::string& name : instruction_sets()) {
    limit_instruction_set(name);
    const double rate = lines_per_second();
    fmt::print("{:9}{:5.2f} lines a ns: at least {:.2f} ms\n", name, rate / 1e9,
               1e3 * lines / rate);
  }
}
#endif
