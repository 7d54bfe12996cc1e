#include "network/untrained.h"

#include <algorithm>
#include <cmath>

namespace abstrata {
namespace {

Rbm centred_random_rbm(const std::vector<float>& means, size_t units, double deviation,
                       RandomKey key) {
  Rbm rbm{Matrix<float>(means.size(), units), std::vector<float>(means.size()),
          std::vector<float>(units)};
  Random random(key);
  for (size_t input = 0; input < rbm.inputs(); ++input) {
    for (size_t unit = 0; unit < units; ++unit) {
      rbm.weights(input, unit) = static_cast<float>(deviation * random.normal());
      rbm.hidden_bias[unit] -= rbm.weights(input, unit) * means[input];
    }
  }
  return rbm;
}

}  // namespace

LayerResponse untrained_response(const BitMatrix& rows, size_t units, double noise, RandomKey key,
                                 Checkpoint& checkpoint) {
  const std::vector<float> means = column_means(rows);
  const auto respond = [&](const BitMatrix& to, double log_deviation, Checkpoint& tracking) {
    const Rbm rbm = centred_random_rbm(means, units, std::exp(log_deviation), key.with("weights"));
    return pass_up(RoundedRbm(rbm), to, key.with("states"), tracking);
  };
  constexpr size_t trial_rows = 2048;
  const BitMatrix some =
      select_rows(rows, Random(key).subset(rows.rows(), std::min(rows.rows(), trial_rows)));
  // The upper end keeps the fields within what can be rounded.
  double high = std::log(std::min(30.0, 1000.0 / static_cast<double>(rows.columns())));
  double low = high - 10;
  const auto tracked = checkpoint.track("untrained", low, high);
  while (high - low > 1e-3) {
    const double middle = (low + high) / 2;
    Checkpoint unsaved;
    (respond(some, middle, unsaved).noise > noise ? low : high) = middle;
    checkpoint.reach();
  }
  return respond(rows, high, checkpoint);
}

}  // namespace abstrata
