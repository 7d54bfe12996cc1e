#include "analysis/ising/fitting/rare_pairs.h"

#include <algorithm>

namespace abstrata {
namespace {

double sign_of_cell(double not_i, double not_j) { return not_i == not_j ? 1 : -1; }

}  // namespace

RarePairs::RarePairs(const IsingTarget& target, double least_frequency)
    : least_frequency_(least_frequency) {
  const std::vector<double>& means = target.means;
  std::vector<double> cells_of_unit(means.size());
  for (uint32_t i = 0; i < means.size(); ++i) {
    for (uint32_t j = 0; j < i; ++j) {
      const double covariance = target.moments.pairs(i, j) - means[i] * means[j];
      for (const float not_i : {0.F, 1.F}) {
        const float not_j = covariance < 0 ? not_i : 1 - not_i;
        const double expected = std::abs((means[i] - not_i) * (means[j] - not_j));
        const double found = expected - std::abs(covariance);
        if (found > expected / 10 || expected < least_frequency) continue;
        cells_.push_back(
            {i, j, not_i, not_j, static_cast<float>(found), static_cast<float>(expected), 0});
        ++cells_of_unit[i];
        ++cells_of_unit[j];
      }
    }
  }
  for (Cell& cell : cells_) {
    cell.share = static_cast<float>(
        std::min(0.3, 2 / std::sqrt(cells_of_unit[cell.i] * cells_of_unit[cell.j])));
  }
}

void RarePairs::add_steps(const Matrix<double>& gradient, Matrix<double>& step) {
  for (Cell& cell : cells_) {
    const size_t i = cell.i;
    const size_t j = cell.j;
    const double slope = gradient(i, j) - cell.not_j * gradient(i, i) - cell.not_i * gradient(j, j);
    const double change =
        cell.share * slope / (std::max(cell.in_data, cell.in_model) + least_frequency_);
    step(j, i) = step(i, j) += change;
    step(i, i) -= cell.not_j * change;
    step(j, j) -= cell.not_i * change;
    const double now = cell.in_data - sign_of_cell(cell.not_i, cell.not_j) * slope;
    cell.in_model += static_cast<float>((now - cell.in_model) / 10);
  }
}

}  // namespace abstrata
