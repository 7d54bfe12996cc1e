#include "core/random.h"

#include <cmath>
#include <numeric>

namespace abstrata {

Random::Random(RandomKey key) {
  const Digest first = key.with("state").with(uint64_t{0});
  const Digest second = key.with("state").with(uint64_t{1});
  state_ = {first.low, first.high, second.low, second.high};
}

double Random::normal() {
  if (std::exchange(has_spare_, 0) != 0) return spare_normal_;
  // Marsaglia's polar method gives two draws at a time.
  for (;;) {
    const double x = 2 * uniform() - 1;
    const double y = 2 * uniform() - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double scale = std::sqrt(-2 * std::log(square) / square);
    spare_normal_ = y * scale;
    has_spare_ = 1;
    return x * scale;
  }
}

std::vector<size_t> Random::permutation(size_t count) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), size_t{0});
  shuffle(std::span(order));
  return order;
}

std::vector<size_t> Random::subset(size_t count, size_t size) {
  std::vector<size_t> chosen;
  chosen.reserve(size);
  for (size_t i = 0; i < count && chosen.size() < size; ++i) {
    if (below(count - i) < size - chosen.size()) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace abstrata
