#include "analysis/scores/time_order.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/scores/scaling.h"

namespace abstrata {
namespace {

/// 1 if in most columns the two halves of these rows differ more than the even and the odd rows do,
/// -1 if less, else 0. Where the order of the rows means nothing, both are equally likely.
int vote_of_stretch(const auto& matrix, size_t columns, size_t first, size_t length) {
  // The even rows of the first half and the odd rows of the second count alike for both contrasts,
  // and the rest oppositely. So the sign of the product of these two differences decides.
  std::vector<double> alike(columns);
  std::vector<double> opposite(columns);
  for (size_t early = first; early < first + length / 2; early += 2) {
    const size_t late = early + length / 2;
    for (size_t i = 0; i < columns; ++i) {
      alike[i] += static_cast<double>(matrix(early, i)) - matrix(late + 1, i);
      opposite[i] += static_cast<double>(matrix(early + 1, i)) - matrix(late, i);
    }
  }
  const auto sign = [](auto x) { return static_cast<int>(x > 0) - static_cast<int>(x < 0); };
  int lead = 0;
  for (size_t i = 0; i < columns; ++i) lead += sign(alike[i]) * sign(opposite[i]);
  return sign(lead);
}

}  // namespace

bool rows_follow_each_other(const Samples& samples) {
  constexpr size_t most_stretches = 128;
  const size_t rows = row_count(samples);
  const size_t length = 4 * std::clamp<size_t>(rows / most_stretches / 4, 1, 64);
  const size_t stretches = std::min(most_stretches, rows / length);
  double lead = 0;
  for (size_t stretch = 0; stretch < stretches; ++stretch) {
    lead += std::visit(
        [&](const auto& matrix) {
          return vote_of_stretch(matrix, column_count(samples), stretch * rows / stretches, length);
        },
        samples);
  }
  // A boundary between classes sways one stretch. Chance gives such a lead less than once in
  // 25,000.
  const auto votes = static_cast<double>(stretches);
  return lead > std::max(votes / 2, 4.5 * std::sqrt(votes));
}

}  // namespace abstrata
