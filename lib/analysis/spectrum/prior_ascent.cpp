#include "analysis/spectrum/prior_ascent.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/algebra/vectors.h"
#include "kernels/floats/dense.h"
#include "system/threads.h"

namespace abstrata {
namespace {

constexpr size_t starting_columns = 12;
constexpr size_t steps_in_a_heat = 10;
constexpr size_t most_ascent_steps = 400;

std::vector<double> covariance_times(const Matrix<double>& covariance,
                                     std::span<const double> vector) {
  std::vector<double> product(vector.size());
  if (2 * static_cast<size_t>(std::ranges::count(vector, 0.0)) < vector.size()) {
    multiply_symmetric(covariance, vector, product);
    return product;
  }
  for (size_t i = 0; i < vector.size(); ++i) {
    if (vector[i] != 0) add_multiple(vector[i], covariance.row(i), product);
  }
  return product;
}

/// A point on the way up.
struct AscentPoint {
  std::vector<double> direction;
  std::vector<double> product;  ///< C times the direction.
  double objective = -HUGE_VAL;
  /// Taking the noise's variance off the diagonal moves no maximum and lengthens the steps. Only
  /// without it is a step sure to climb, so it shrinks whenever one fails.
  double shift = 1;
  bool arrived = false;

  void serialise(auto& archive) { archive(direction, product, objective, shift, arrived); }
};

struct PriorAscent {
  AscentPoint at(std::vector<double> direction, double shift) const {
    make_unit(direction);
    std::vector<double> product = covariance_times(covariance, direction);
    double objective = dot_product(direction, product);
    for (const double entry : direction) {
      if (prior == Prior::sparse) objective -= strength * std::abs(entry);
      if (prior == Prior::large_entries) objective += strength * (entry * entry) * (entry * entry);
    }
    return {std::move(direction), std::move(product), objective, shift};
  }

  /// The new entry, before scaling, that maximises the objective with its convex part made linear.
  double respond(double pull, double entry) const {
    if (prior == Prior::non_negative) return std::max(pull, 0.0);
    if (prior == Prior::sparse) return pull - std::clamp(pull, -strength / 2, strength / 2);
    return pull + 2 * strength * entry * entry * entry;
  }

  void step(AscentPoint& point) const {
    std::vector<double> next(point.direction.size());
    for (size_t i = 0; i < next.size(); ++i) {
      next[i] = respond(point.product[i] - point.shift * point.direction[i], point.direction[i]);
    }
    AscentPoint moved;
    if (dot_product(next, next) > 0) moved = at(std::move(next), point.shift);
    if (moved.objective > point.objective) {
      moved.arrived = moved.objective - point.objective <= 1e-10 * std::abs(moved.objective);
      point = std::move(moved);
    } else {
      point.arrived = point.shift == 0;
      point.shift = std::max(0.0, point.shift - 0.5);
    }
  }

  const Matrix<double>& covariance;
  Prior prior;
  double strength;
};

std::vector<std::vector<double>> ascent_starts(const Matrix<double>& covariance,
                                               std::span<const double> plain, Prior prior) {
  const size_t size = covariance.rows;
  std::vector<std::vector<double>> starts{{plain.begin(), plain.end()}};
  if (prior == Prior::non_negative) {
    starts.assign(3, std::vector<double>(size, 1));
    for (size_t i = 0; i < size; ++i) {
      starts[0][i] = std::max(plain[i], 0.0);
      starts[1][i] = std::max(-plain[i], 0.0);
    }
    std::erase(starts, std::vector<double>(size));
  }
  std::vector<size_t> columns(size);
  std::iota(columns.begin(), columns.end(), size_t{0});
  std::ranges::stable_sort(columns, std::greater{}, [&](size_t i) { return covariance(i, i); });
  for (const size_t column : std::span(columns).first(std::min(size, starting_columns))) {
    starts.emplace_back(size)[column] = 1;
  }
  return starts;
}

}  // namespace

std::vector<double> maximise_under_prior(const Matrix<double>& covariance,
                                         std::span<const double> plain, Prior prior,
                                         double strength, Checkpoint& checkpoint) {
  if (prior != Prior::non_negative && strength == 0) return {plain.begin(), plain.end()};
  const PriorAscent ascent{covariance, prior, strength};
  const std::vector<std::vector<double>> starts = ascent_starts(covariance, plain, prior);
  std::vector<AscentPoint> points;
  size_t steps = 0;
  const auto tracked = checkpoint.track("prior ascent", points, steps);
  if (points.empty()) {
    for (const auto& start : starts) points.push_back(ascent.at(start, 1));
  }
  // The starts race, and at intervals only the best third goes on.
  while (steps < most_ascent_steps && !std::ranges::all_of(points, &AscentPoint::arrived)) {
    parallel_for_unless_brief(points.size() * covariance.values.size() / 20, points.size(),
                              [&](size_t i) {
                                if (!points[i].arrived) ascent.step(points[i]);
                              });
    if (++steps % steps_in_a_heat == 0) {
      std::ranges::stable_sort(points, std::greater{}, &AscentPoint::objective);
      points.resize((points.size() + 2) / 3);
    }
    checkpoint.reach();
  }
  return std::ranges::max_element(points, {}, &AscentPoint::objective)->direction;
}

double variance_along(const Matrix<double>& covariance, std::span<const double> direction) {
  return dot_product(direction, covariance_times(covariance, direction));
}

}  // namespace abstrata
