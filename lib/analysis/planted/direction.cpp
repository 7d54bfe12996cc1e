#include "analysis/planted/direction.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/algebra/vectors.h"
#include "kernels/floats/dense.h"

namespace abstrata {
namespace {

/// A unit vector with its energy, and the part of the energy's gradient that lies along the sphere.
struct SpherePoint {
  std::vector<double> direction;
  std::vector<double> gradient;
  double energy = HUGE_VAL;

  void serialise(auto& archive) { archive(direction, gradient, energy); }
};

struct DirectionEnergy {
  SpherePoint at(std::vector<double> direction) const {
    make_unit(direction);
    std::vector<double> gradient(direction.size());
    double energy = 0;
    // A few rows at a time are still in the cache when their slopes are known.
    std::array<double, 8> block{};
    for (size_t row = 0; row < samples.rows; row += block.size()) {
      const std::span values(block.data(), std::min(block.size(), samples.rows - row));
      multiply_rows(samples, row, direction, values);
      for (double& value : values) {
        const double x = value;
        const double size = std::sqrt(x * x + rounding * rounding);
        energy += (potential.a + potential.b * x) * x + potential.c * size;
        value = potential.a + 2 * potential.b * x + (size > 0 ? potential.c * x / size : 0);
      }
      add_rows(values, samples, row, gradient);
    }
    add_multiple(-dot_product(gradient, direction), direction, gradient);
    return {std::move(direction), std::move(gradient), energy};
  }

  const Matrix<double>& samples;
  Potential potential;
  double rounding = 0;  ///< The width over which the corner of |x| is rounded off.
};

/// Gradient descent with momentum, which is dropped, and the rate halved, when a step fails.
SpherePoint descend_on_sphere(const DirectionEnergy& energy, const std::vector<double>& start,
                              Checkpoint& checkpoint) {
  constexpr size_t most_steps = 300;
  SpherePoint point = energy.at(start);
  std::vector<double> velocity(start.size());
  double rate = 1 / static_cast<double>(energy.samples.rows);
  size_t steps = 0;
  const auto tracked = checkpoint.track("descent", point, velocity, rate, steps);
  while (steps < most_steps) {
    for (double& entry : velocity) entry *= 0.9;
    add_multiple(-rate, point.gradient, velocity);
    if (dot_product(velocity, velocity) < 1e-12) break;
    std::vector<double> next = point.direction;
    add_multiple(1, velocity, next);
    SpherePoint moved = energy.at(std::move(next));
    if (moved.energy < point.energy) {
      point = std::move(moved);
      rate *= 1.1;
    } else {
      std::ranges::fill(velocity, 0);
      rate /= 2;
    }
    ++steps;
    checkpoint.reach();
  }
  return point;
}

/// Moves along a great circle for the time `step`, and carries the momentum along.
void follow_great_circle(std::vector<double>& direction, std::vector<double>& momentum,
                         double step) {
  const double speed = std::sqrt(dot_product(momentum, momentum));
  if (speed == 0) return;
  const double sine = std::sin(speed * step);
  const double cosine = std::cos(speed * step);
  for (size_t i = 0; i < direction.size(); ++i) {
    const double position = direction[i];
    direction[i] = position * cosine + momentum[i] / speed * sine;
    momentum[i] = momentum[i] * cosine - position * speed * sine;
  }
}

/// One Metropolis move along a leapfrog path. Returns the probability that it had of being taken.
double hamiltonian_move(const DirectionEnergy& energy, double step, SpherePoint& point,
                        Random& random, Checkpoint& checkpoint) {
  constexpr size_t leaps = 8;
  std::vector<double> momentum(point.direction.size());
  for (double& entry : momentum) entry = random.normal();
  add_multiple(-dot_product(momentum, point.direction), point.direction, momentum);
  const double before = point.energy + dot_product(momentum, momentum) / 2;
  SpherePoint moved = point;
  for (size_t leap = 0; leap < leaps; ++leap) {
    checkpoint.heed_stop();
    add_multiple(-step / 2, moved.gradient, momentum);
    follow_great_circle(moved.direction, momentum, step);
    moved = energy.at(std::move(moved.direction));
    add_multiple(-step / 2, moved.gradient, momentum);
  }
  const double after = moved.energy + dot_product(momentum, momentum) / 2;
  const double probability = std::exp(std::min(0.0, before - after));
  if (random.bernoulli(probability)) point = std::move(moved);
  return probability;
}

}  // namespace

std::vector<double> most_likely_direction(const Matrix<double>& samples, Potential potential,
                                          Checkpoint& checkpoint) {
  std::vector<double> mean(samples.columns);
  add_rows(std::vector<double>(samples.rows, potential.a > 0 ? -1 : 1), samples, 0, mean);
  // Descent stalls on corners, so they are sharpened by stages.
  const std::vector<double> roundings =
      potential.c == 0 ? std::vector<double>{0} : std::vector<double>{0.3, 0.03, 0};
  std::vector<SpherePoint> points;
  size_t done = 0;
  const auto tracked = checkpoint.track("most likely direction", points, done);
  if (points.empty()) {
    Random random(RandomKey{}.with("top direction"));
    SpherePoint top = descend_on_sphere({samples, {.b = -0.5}},
                                        random_direction(mean.size(), random), checkpoint);
    if (dot_product(top.direction, mean) < 0) {
      for (double& entry : top.direction) entry = -entry;
    }
    points = {top};
    if (dot_product(mean, mean) > 0) points.push_back({mean});
  }
  for (; done < points.size() * roundings.size(); ++done) {
    SpherePoint& point = points[done % points.size()];
    const DirectionEnergy energy{samples, potential, roundings[done / points.size()]};
    point = descend_on_sphere(energy, point.direction, checkpoint);
  }
  return std::ranges::min_element(points, {}, &SpherePoint::energy)->direction;
}

Matrix<double> posterior_directions(const Matrix<double>& samples, Potential potential,
                                    size_t count, RandomKey key, Checkpoint& checkpoint) {
  const DirectionEnergy energy{samples, potential};
  const size_t settling = count / 2;
  Matrix<double> draws(count, samples.columns);
  SpherePoint point;
  Random random(key);
  double step = 0.1 / std::sqrt(static_cast<double>(samples.rows + samples.columns));
  size_t moves = 0;
  const auto tracked = checkpoint.track("posterior directions", draws, point, random, step, moves);
  if (point.direction.empty())
    point = energy.at(most_likely_direction(samples, potential, checkpoint));
  while (moves < settling + count) {
    Random stream = random;  // A stop within the move must save the state before it.
    // Paths of varied length cannot fall into step with an oscillation.
    const double taken =
        hamiltonian_move(energy, step * (0.5 + stream.uniform()), point, stream, checkpoint);
    random = stream;
    if (moves < settling) {
      const double gain = 2 / std::sqrt(static_cast<double>(moves + 4));
      step = std::min(step * std::exp(gain * (taken - 0.7)), 1.0);
    } else {
      std::ranges::copy(point.direction, draws.row(moves - settling).begin());
    }
    ++moves;
    checkpoint.reach();
  }
  return draws;
}

}  // namespace abstrata
