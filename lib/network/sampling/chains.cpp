#include "network/sampling/chains.h"

#include <algorithm>

namespace abstrata {

std::vector<RandomLanes> chain_streams(size_t count, RandomKey key) {
  std::vector<RandomLanes> streams;
  streams.reserve(count);
  for (uint64_t chain = 0; chain < count; ++chain) streams.emplace_back(key.with(chain));
  return streams;
}

Chains::Chains(const RoundedRbm& model, std::span<RandomLanes> streams)
    : visible(streams.size(), model.inputs()),
      hidden(streams.size(), model.units()),
      model_(&model),
      streams_(streams),
      up_(model.up(), visible),
      down_(model.down(), hidden) {}

void Chains::gibbs(size_t steps) {
  for (size_t step = 0; step < steps; ++step) {
    draw_hidden();
    draw_visible();
  }
}

void Chains::forget_fields() {
  up_.forget();
  down_.forget();
}

void copy_rows(const BitMatrix& from, size_t first_from, size_t count, BitMatrix& to,
               size_t first_to) {
  const size_t words = from.words_per_row();
  std::copy_n(from.words().data() + first_from * words, count * words,
              to.words().data() + first_to * words);
}

}  // namespace abstrata
