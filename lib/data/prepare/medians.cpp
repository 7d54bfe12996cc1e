#include "data/prepare/medians.h"

#include <algorithm>
#include <numeric>

#include "core/matrix.h"
#include "system/threads.h"

namespace abstrata {
namespace {

/// Moves the values that pass `test` to the front, with no branch to mispredict, and counts them.
size_t move_forward(std::span<double> values, auto test) {
  size_t passed = 0;
  for (double& place : values) {
    const double value = place;
    place = values[passed];
    values[passed] = value;
    passed += test(value) ? 1 : 0;
  }
  return passed;
}

/// Does what `std::nth_element` does, which is left only the last steps and any bad luck.
void put_in_place(std::span<double> values, size_t rank) {
  for (int round = 0; round < 40 && values.size() > 8; ++round) {
    const auto [low, high] = std::minmax(values.front(), values.back());
    const double pivot = std::clamp(values[values.size() / 2], low, high);
    size_t settled = move_forward(values, [pivot](double value) { return value < pivot; });
    if (rank < settled) {
      values = values.first(settled);
      continue;
    }
    if (settled == 0) {
      settled = move_forward(values, [pivot](double value) { return value == pivot; });
      if (rank < settled) return;
    }
    values = values.subspan(settled);
    rank -= settled;
  }
  std::ranges::nth_element(values, values.begin() + rank);
}

double median_of(std::span<double> values) {
  const size_t lower = (values.size() - 1) / 2;
  put_in_place(values, lower);
  if (values.size() % 2 == 1) return values[lower];
  return std::midpoint(values[lower], std::ranges::min(values.subspan(lower + 1)));
}

}  // namespace

std::vector<double> column_medians(const RawArray& array) {
  const size_t columns = array.columns();
  // Several columns at a time use more of each cache line, but the copy should stay small.
  const size_t together = std::clamp<size_t>(columns / 32, 1, 16);
  std::vector<double> medians(columns);
  parallel_for((columns + together - 1) / together, [&](size_t index) {
    const size_t first = index * together;
    Matrix<double> copy(std::min(together, columns - first), array.rows());
    std::visit(
        [&](const auto& all) {
          for (size_t row = 0; row < copy.columns; ++row) {
            for (size_t i = 0; i < copy.rows; ++i) {
              copy(i, row) = static_cast<double>(all[row * columns + first + i]);
            }
          }
        },
        array.values);
    for (size_t i = 0; i < copy.rows; ++i) medians[first + i] = median_of(copy.row(i));
  });
  return medians;
}

}  // namespace abstrata
