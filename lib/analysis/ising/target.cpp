#include "analysis/ising/target.h"

#include <algorithm>

namespace abstrata {

IsingTarget::IsingTarget(Moments of_data, size_t row_count, std::optional<double> prior)
    : moments(std::move(of_data)),
      rows(static_cast<double>(row_count)),
      // A coupling of bits is four times that of spins.
      stiffness(prior ? 1 / (16 * *prior * *prior * rows) : 0) {
  for (size_t i = 0; i < moments.rows; ++i) means.push_back(moments(i, i));
}

double IsingTarget::penalty(const IsingModel& model) const {
  double squares = 0;
  for (size_t i = 0; i < model.units(); ++i) {
    for (size_t j = 0; j < i; ++j) squares += model.terms(i, j) * model.terms(i, j);
  }
  return stiffness * squares / 2;
}

Matrix<double> IsingTarget::gradient(const IsingModel& model, const Moments& of_model) const {
  Matrix<double> result = moments;
  add_scaled(result, -1, of_model);
  add_scaled(result, -stiffness, model.terms);
  for (size_t i = 0; i < means.size(); ++i) result(i, i) = means[i] - of_model(i, i);
  return result;
}

MomentErrors IsingTarget::errors(const Matrix<double>& differences) const {
  if (means.empty()) return {};
  double sum = 0;
  double largest = 0;
  for (size_t i = 0; i < means.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const double frequency = std::max(moments(i, j), 1 / rows);
      const double square =
          differences(i, j) * differences(i, j) * rows / (frequency * (1 - frequency));
      sum += square;
      largest = std::max(largest, square);
    }
  }
  const auto units = static_cast<double>(means.size());
  return {std::sqrt(sum / (units * (units + 1) / 2)), std::sqrt(largest)};
}

}  // namespace abstrata
