// Times the HFM on the states in a file, for hfm.py. Prints one line of JSON.

#include "analysis/hfm/hfm.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "common/process.h"
#include "data/reader.h"

namespace {

double least_cpu_seconds(const auto& work) {
  double least = INFINITY;
  for (int run = 0; run < 5; ++run) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace abstrata;
  if (argc != 2) return 2;
  set_up_process();
  const BitMatrix bits = read_bits(argv[1]);
  Checkpoint unsaved;
  HfmMeasure measure;
  const double fit = least_cpu_seconds(
      [&] { measure = measure_hfm(IndexedStates::from_rows(bits), GaugeRule::search, unsaved); });
  const double with_controls = least_cpu_seconds([&] {
    analyse_hfm(bits, GaugeRule::search, split_rows(bits.rows(), false, {}), {}, unsaved);
  });
  fmt::print(R"({{"seconds": {}, "with_controls": {}, "level": {}, "kl": {}}})"
             "\n",
             fit, with_controls, mean_level(measure.levels), measure.kl(measure.fits[0]));
}
