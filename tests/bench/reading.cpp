// Reads one file as a study does, and prints the CPU seconds and the sum of the samples.
// reading.py runs it against NumPy, pandas and h5py.

#include <fmt/format.h>

#include <cstdio>
#include <ctime>
#include <numeric>

#include "data/reader.h"
#include "system/threads.h"

namespace abstrata {
namespace {

double sum_of(const BitMatrix& bits) { return static_cast<double>(count_ones(bits.words())); }

template <class T>
double sum_of(const Matrix<T>& matrix) {
  return std::accumulate(matrix.values.begin(), matrix.values.end(), 0.0);
}

void time_reading(const std::filesystem::path& file) {
  set_thread_count(1);
  const std::clock_t start = std::clock();
  const RawArray array = read_matrix(file);
  const Samples samples = encode(array, choose_coding(array, {}));
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  fmt::print("{} {}\n", seconds,
             std::visit([](const auto& held) { return sum_of(held); }, samples));
}

}  // namespace
}  // namespace abstrata

int main(int count, char** words) try {
  for (int i = 1; i < count; ++i) abstrata::time_reading(words[i]);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
