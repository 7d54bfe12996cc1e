#include "analysis/spectrum/theory.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace abstrata {

double lower_edge(double r) { return (1 - std::sqrt(r)) * (1 - std::sqrt(r)); }
double upper_edge(double r) { return (1 + std::sqrt(r)) * (1 + std::sqrt(r)); }

double marchenko_pastur_density(double eigenvalue, double r) {
  if (eigenvalue <= lower_edge(r) || eigenvalue >= upper_edge(r)) return 0;
  return std::sqrt((upper_edge(r) - eigenvalue) * (eigenvalue - lower_edge(r))) /
         (2 * std::numbers::pi * r * eigenvalue);
}

double marchenko_pastur_share(double eigenvalue, double r) {
  if (eigenvalue < 0) return 0;
  // The density has an elementary integral in the angle at which the eigenvalue is
  // 1 + r - 2 sqrt(r) cos(angle).
  const double root = std::sqrt(r);
  const double angle = std::acos(std::clamp((1 + r - eigenvalue) / (2 * root), -1.0, 1.0));
  const double turn =
      std::atan2((1 + root) * std::sin(angle / 2), std::abs(1 - root) * std::cos(angle / 2));
  const double bulk = root * std::sin(angle) + (1 + r) * angle / 2 - std::abs(1 - r) * turn;
  return std::max(0.0, 1 - 1 / r) + bulk / (std::numbers::pi * r);
}

double spiked_eigenvalue(double s, double r) {
  return s > std::sqrt(r) ? (1 + s) * (1 + r / s) : upper_edge(r);
}

double spiked_overlap(double s, double r) {
  return s > std::sqrt(r) ? (1 - r / (s * s)) / (1 + r / s) : 0;
}

double spiked_strength(double eigenvalue, double r) {
  if (eigenvalue <= upper_edge(r)) return std::sqrt(r);
  const double half = (eigenvalue - 1 - r) / 2;
  return half + std::sqrt(std::max(0.0, half * half - r));
}

}  // namespace abstrata
