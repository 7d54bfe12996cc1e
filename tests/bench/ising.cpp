// Times the Ising fit of the states in a file, check and log Z included, for ising.py and
// ising_layers.py. Prints one line of JSON.

#include <fmt/format.h>
#include <sys/resource.h>

#include <ctime>

#include "analysis/ising/fit.h"
#include "common/process.h"
#include "data/reader.h"

int main(int argc, char** argv) {
  using namespace abstrata;
  if (argc != 2) return 2;
  set_up_process();
  const BitMatrix states = read_bits(argv[1]);
  Checkpoint unsaved;
  const std::clock_t start = std::clock();
  const IsingFit fit = fit_ising(states, {}, 0, {}, unsaved);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print(R"({{"seconds": {}, "megabytes": {}, "converged": {}, "error": {}, "noise": {}, )"
             R"("cross_entropy": {}, "log_z_error": {}}})"
             "\n",
             seconds, usage.ru_maxrss / 1000, fit.check.converged(), fit.check.moment_error,
             fit.check.moment_noise, cross_entropy(fit, states).value, fit.check.log_z.error);
}
