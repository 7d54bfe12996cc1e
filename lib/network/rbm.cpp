#include "network/rbm.h"

#include <algorithm>
#include <cmath>

namespace abstrata {

BitMatrix some_rows(const BitMatrix& data, size_t most, RandomKey key) {
  return select_rows(data, Random(key).subset(data.rows(), std::min(most, data.rows())));
}

std::vector<float> column_means(const BitMatrix& data) {
  std::vector<float> means;
  for (const size_t count : column_counts(data)) {
    means.push_back(static_cast<float>(static_cast<double>(count) / data.rows()));
  }
  return means;
}

std::vector<float> column_log_odds(const BitMatrix& data) {
  std::vector<float> values = column_means(data);
  for (float& value : values) {
    const double mean = std::clamp<double>(value, 1e-4, 1 - 1e-4);
    value = static_cast<float>(std::log(mean / (1 - mean)));
  }
  return values;
}

Rbm initial_rbm(const BitMatrix& data, size_t units, RandomKey key) {
  Rbm rbm{Matrix<float>(data.columns(), units), column_log_odds(data), std::vector<float>(units)};
  Random random(key);
  for (float& weight : rbm.weights.values) weight = static_cast<float>(0.01 * random.normal());
  return rbm;
}

Rbm rbm_from_arrays(const std::function<Array(const std::string& name)>& read) {
  return {read("weights").matrix<float>(), read("visible_bias").vector<float>(),
          read("hidden_bias").vector<float>()};
}

Rbm mirrored(const Rbm& rbm) {
  Rbm mirror{Matrix<float>(rbm.units(), rbm.inputs()), rbm.hidden_bias, rbm.visible_bias};
  for (size_t i = 0; i < rbm.inputs(); ++i) {
    for (size_t j = 0; j < rbm.units(); ++j) mirror.weights(j, i) = rbm.weights(i, j);
  }
  return mirror;
}

}  // namespace abstrata
