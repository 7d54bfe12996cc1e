#include "analysis/ising/fitting/exact_fit.h"

#include <algorithm>
#include <optional>

#include "analysis/ising/enumeration.h"
#include "analysis/ising/fitting/preconditioner.h"

namespace abstrata {
namespace {

constexpr double exact_fit_tolerance = 1e-5;
constexpr size_t most_exact_fit_steps = 2000;
constexpr size_t remembered_steps = 60;

struct ExactPoint {
  IsingModel model;
  double loss = INFINITY;  ///< Minus the log posterior per row.
  ByFeature gradient;
  void serialise(auto& archive) { archive(model, loss, gradient); }
};

ExactPoint evaluate_exactly(const IsingTarget& target, IsingModel model) {
  const Enumeration sums(model, target.means);
  const double loss = sums.log_z() - dot(model.terms, target.moments) + target.penalty(model);
  ByFeature gradient = target.gradient(model, sums.moments());
  return {std::move(model), loss, std::move(gradient)};
}

/// A past step, and how much the gradient fell along it.
struct Secant {
  ByFeature step;
  ByFeature fall;
  double curvature = 0;
  void serialise(auto& archive) { archive(step, fall, curvature); }
};

/// L-BFGS's two-loop recursion.
ByFeature quasi_newton_step(const IsingPreconditioner& preconditioner,
                            const std::vector<Secant>& history, ByFeature gradient) {
  std::vector<double> shares(history.size());
  for (size_t i = history.size(); i-- > 0;) {
    shares[i] = dot(history[i].step, gradient) / history[i].curvature;
    add_scaled(gradient, -shares[i], history[i].fall);
  }
  if (history.empty()) return preconditioner.step(gradient);
  const Secant& last = history.back();
  const double scale = last.curvature / dot(last.fall, preconditioner.step(last.fall));
  ByFeature step = zeros_like(gradient);
  add_scaled(step, scale, preconditioner.step(gradient));
  for (size_t i = 0; i < history.size(); ++i) {
    const double share = dot(history[i].fall, step) / history[i].curvature;
    add_scaled(step, shares[i] - share, history[i].step);
  }
  return step;
}

/// A better point along `step`. Near the optimum the loss changes by less than its rounding, so
/// there the slope decides.
std::optional<ExactPoint> search_along(const IsingTarget& target, const ExactPoint& start,
                                       const ByFeature& step) {
  const double slope = dot(start.gradient, step);
  double longest = 0;
  for (const double change : step.pairs.values) longest = std::max(longest, std::abs(change));
  for (const double change : step.counts) longest = std::max(longest, std::abs(change));
  double length = std::min(1.0, 10 / longest);
  for (size_t attempt = 0; attempt < 15 && slope > 0; ++attempt, length /= 4) {
    IsingModel model = start.model;
    add_scaled(model.terms, length, step);
    ExactPoint point = evaluate_exactly(target, std::move(model));
    const double gain = start.loss - point.loss;
    if (std::abs(gain) > 1e-11 ? gain > 1e-4 * length * slope
                               : dot(point.gradient, step) > -0.9 * slope) {
      return point;
    }
  }
  return std::nullopt;
}

void remember(const ExactPoint& from, const ExactPoint& to, std::vector<Secant>& history) {
  Secant secant{to.model.terms, from.gradient};
  add_scaled(secant.step, -1, from.model.terms);
  add_scaled(secant.fall, -1, to.gradient);
  secant.curvature = dot(secant.step, secant.fall);
  if (secant.curvature <= 0) return;
  if (history.size() == remembered_steps) history.erase(history.begin());
  history.push_back(std::move(secant));
}

}  // namespace

IsingModel fit_exactly(const IsingTarget& target, Checkpoint& checkpoint) {
  const IsingPreconditioner preconditioner(target, 0);
  ExactPoint point = evaluate_exactly(target, target.start());
  std::vector<Secant> history;
  size_t steps = 0;
  const auto tracked = checkpoint.track("ising.exact", point, history, steps);
  while (steps < most_exact_fit_steps && target.errors(point.gradient).rms > exact_fit_tolerance) {
    std::optional<ExactPoint> next =
        search_along(target, point, quasi_newton_step(preconditioner, history, point.gradient));
    if (!next) break;
    remember(point, *next, history);
    point = std::move(*next);
    ++steps;
    checkpoint.reach();
  }
  return point.model;
}

}  // namespace abstrata
