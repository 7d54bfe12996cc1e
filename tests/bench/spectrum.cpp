// Times the spectrum of one .npy matrix on one thread, for spectrum.py. Prints the top eigenvalue
// of the covariance and its threshold, then the CPU seconds without and with the threshold.

#include "analysis/spectrum/spectrum.h"

#include <fmt/format.h>

#include <ctime>

#include "core/error.h"
#include "data/reader.h"
#include "system/threads.h"

namespace abstrata {
namespace {

template <class T>
Samples matrix_of(RawArray& array) {
  Matrix<T> matrix;
  matrix.rows = array.rows();
  matrix.columns = array.columns();
  matrix.values = std::move(std::get<std::vector<T>>(array.values));
  return matrix;
}

Samples samples_in(const char* path) {
  RawArray array = read_array(path);
  if (std::holds_alternative<std::vector<float>>(array.values)) return matrix_of<float>(array);
  if (std::holds_alternative<std::vector<double>>(array.values)) return matrix_of<double>(array);
  return read_bits(path);
}

void time_spectrum(const Samples& samples) {
  double top = 0;
  double threshold = 0;
  const auto seconds = [&](size_t shuffles) {
    const std::clock_t start = std::clock();
    Checkpoint checkpoint;
    const Scaling scaling = scaling_of(samples, SecondMoment::covariance);
    const Spectrum spectrum =
        measure_spectrum(samples, scaling, {.shuffles = shuffles}, {}, checkpoint);
    top = spectrum.eigenvalues[0] * scaling.unit * scaling.unit;
    threshold = spectrum.threshold() * scaling.unit * scaling.unit;
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
  double least = HUGE_VAL;
  for (int repeat = 0; repeat < 5; ++repeat) least = std::min(least, seconds(0));
  const double with_threshold = seconds(least_null_draws);
  fmt::print("{} {} {} {}\n", top, threshold, least, with_threshold);
}

}  // namespace
}  // namespace abstrata

int main(int count, char** words) try {
  if (count != 2) abstrata::refuse("give one .npy file");
  abstrata::set_thread_count(1);
  abstrata::time_spectrum(abstrata::samples_in(words[1]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
