#include "analysis/planted/planted.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/algebra/vectors.h"
#include "analysis/scores/long_work.h"
#include "kernels/floats/dense.h"

namespace abstrata {
namespace {

/// The distribution along the direction, constant within each of many narrow cells.
class TabulatedPotential {
 public:
  explicit TabulatedPotential(Potential potential) {
    const double precision = 1 + 2 * potential.b;
    const double reach =
        (std::abs(potential.a) + std::abs(potential.c)) / precision + 9 / std::sqrt(precision);
    width_ = 2 * reach / cells;
    for (size_t cell = 0; cell < cells; ++cell) {
      const double x = centre(cell);
      weights_.push_back(-precision * x * x / 2 - potential.a * x - potential.c * std::abs(x));
    }
    const double peak = std::ranges::max(weights_);
    for (double& weight : weights_) weight = std::exp(weight - peak);
    std::partial_sum(weights_.begin(), weights_.end(), std::back_inserter(totals_));
  }

  double draw(Random& random) const {
    const auto cell = std::ranges::lower_bound(totals_, random.uniform() * totals_.back());
    return centre(cell - totals_.begin()) + (random.uniform() - 0.5) * width_;
  }

  double variance() const {
    double mean = 0;
    double square = 0;
    for (size_t cell = 0; cell < cells; ++cell) {
      mean += weights_[cell] / totals_.back() * centre(cell);
      square += weights_[cell] / totals_.back() * centre(cell) * centre(cell);
    }
    return square - mean * mean;
  }

 private:
  static constexpr size_t cells = 1 << 15;
  double centre(size_t cell) const {
    return (static_cast<double>(cell) + 0.5 - cells / 2.0) * width_;
  }

  double width_;
  std::vector<double> weights_;
  std::vector<double> totals_;
};

}  // namespace

double spike_strength_of(Potential potential) {
  return TabulatedPotential(potential).variance() - 1;
}

std::vector<double> planted_vector(PlantedKind kind, size_t columns, size_t entries,
                                   Random& random) {
  std::vector<double> vector = random_direction(columns, random);
  if (kind == PlantedKind::dense) return vector;
  const double rest = kind == PlantedKind::large_entries ? 0.25 : 0;
  const std::vector<size_t> positions = random.subset(columns, entries);
  for (const size_t position : positions) vector[position] = 0;
  make_unit(vector);
  for (double& entry : vector) entry *= std::sqrt(rest);
  for (const size_t position : positions) {
    const double sign = kind == PlantedKind::non_negative || random.bernoulli(0.5) ? 1 : -1;
    vector[position] = sign * std::sqrt((1 - rest) / static_cast<double>(entries));
  }
  make_unit(vector);
  return vector;
}

Matrix<double> planted_samples(std::span<const double> direction, Potential potential, size_t rows,
                               RandomKey key, Checkpoint& checkpoint) {
  const TabulatedPotential along(potential);
  Matrix<double> samples(rows, direction.size());
  parallel_for_heeding_stop(
      rows * (200 + 5 * direction.size()), rows, checkpoint, [&](size_t index) {
        Random random(key.with(index));
        const std::span<double> row = samples.row(index);
        for (double& value : row) value = random.normal();
        add_multiple(along.draw(random) - dot_product(row, direction), direction, row);
      });
  return samples;
}

}  // namespace abstrata
