#include "analysis/content/probe.h"

#include <algorithm>
#include <cmath>

namespace abstrata {
namespace {

constexpr size_t probe_batch = 64;

/// Adam's running moments of the gradient, for each parameter.
struct AdamMoments {
  explicit AdamMoments(size_t size) : mean(size), square(size) {}
  void serialise(auto& archive) { archive(mean, square); }

  float step(size_t at, float gradient) {
    mean[at] += 0.1F * (gradient - mean[at]);
    square[at] += 0.01F * (gradient * gradient - square[at]);
    return mean[at] / (std::sqrt(square[at]) + 1e-8F);
  }

  std::vector<float> mean;
  std::vector<float> square;
};

/// Of a random batch's mean log-likelihood.
LinearProbe probe_gradient(const LinearProbe& probe, const BitMatrix& states,
                           std::span<const size_t> classes, std::span<const size_t> rows,
                           Random& random) {
  const size_t count = probe.biases.size();
  LinearProbe gradient{Matrix<float>(states.columns(), count), std::vector<float>(count)};
  for (size_t i = 0; i < probe_batch; ++i) {
    const size_t row = rows[random.below(rows.size())];
    std::vector<float> misses = probe.scores(states.row(row));
    to_probabilities(misses);
    misses[classes[row]] -= 1;
    for (float& miss : misses) miss /= probe_batch;
    for (size_t c = 0; c < count; ++c) gradient.biases[c] -= misses[c];
    for_each_set_bit(states.row(row), [&](size_t unit) {
      for (size_t c = 0; c < count; ++c) gradient.weights(unit, c) -= misses[c];
    });
  }
  return gradient;
}

}  // namespace

std::vector<float> LinearProbe::scores(std::span<const uint64_t> row) const {
  std::vector<float> sums = biases;
  for_each_set_bit(row, [&](size_t unit) {
    for (size_t c = 0; c < sums.size(); ++c) sums[c] += weights(unit, c);
  });
  return sums;
}

void to_probabilities(std::span<float> scores, float sharpness) {
  const float top = std::ranges::max(scores);
  float total = 0;
  for (float& score : scores) total += score = std::exp(sharpness * (score - top));
  for (float& score : scores) score /= total;
}

LinearProbe fit_probe(const BitMatrix& states, std::span<const size_t> classes, size_t class_count,
                      std::span<const size_t> rows, RandomKey key, Checkpoint& checkpoint) {
  const size_t units = states.columns();
  const std::vector<size_t> ones = column_counts(select_rows(states, rows));
  const auto total = static_cast<float>(rows.size());
  const size_t updates = std::clamp<size_t>(10 * rows.size() / probe_batch, 1500, 20'000);
  const float first_rate = 0.3F / std::sqrt(static_cast<float>(units));

  LinearProbe probe{Matrix<float>(units, class_count), std::vector<float>(class_count)};
  AdamMoments adam((units + 1) * class_count);
  Random random(key);
  size_t done = 0;
  const auto tracked = checkpoint.track("probe", probe, adam, random, done);
  while (done < updates) {
    const LinearProbe gradient = probe_gradient(probe, states, classes, rows, random);
    const float rate = first_rate * (1 - static_cast<float>(done) / updates);
    // The steps are those for units measured from their means, which converge far sooner.
    for (size_t unit = 0; unit < units; ++unit) {
      const float mean = ones[unit] / total;
      for (size_t c = 0; c < class_count; ++c) {
        float& weight = probe.weights(unit, c);
        const float pull = gradient.weights(unit, c) - mean * gradient.biases[c] - weight / total;
        const float step = rate * adam.step(unit * class_count + c, pull);
        weight += step;
        probe.biases[c] -= mean * step;
      }
    }
    for (size_t c = 0; c < class_count; ++c)
      probe.biases[c] += rate * adam.step(units * class_count + c, gradient.biases[c]);
    ++done;
    checkpoint.reach();
  }
  return probe;
}

}  // namespace abstrata
