#include "analysis/hfm/model.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace abstrata {
namespace {

using std::numbers::ln2;

/// The Langevin function coth y - 1 / y and its derivative. Near 0 both cancel, so take the series.
std::pair<double, double> langevin(double y) {
  const double square = y * y;
  if (square < 1e-3) {
    return {y * (1. / 3 - square * (1. / 45 - square * (2. / 945 - square / 4725))),
            1. / 3 - square * (1. / 15 - square * (2. / 189 - square / 675))};
  }
  const double coth = 1 / std::tanh(y);
  return {coth - 1 / y, 1 / square + (1 - coth * coth)};
}

/// The moments of h = 1 to `count` under the weights exp(x h), in a form that neither divides 0 by
/// 0 at x = 0 nor overflows.
HfmMoments geometric_moments(double count, double x) {
  const double decay = -std::abs(x);
  const double terms = x == 0 ? count : std::expm1(count * decay) / std::expm1(decay);
  const auto [whole, whole_slope] = langevin(count * x / 2);
  const auto [single, single_slope] = langevin(x / 2);
  return {.log_z = std::max(x, count * x) + std::log(terms),
          .mean = (count + 1 + count * whole - single) / 2,
          .variance = std::max(0., (count * count * whole_slope - single_slope) / 4)};
}

/// The g at which the mean of H is `target`: Newton's method from `model.g`, within a bracket.
double solve_for_g(Hfm model, double target) {
  double low = -64;
  double high = 64;
  for (int step = 0; step < 200; ++step) {
    const HfmMoments moments = hfm_moments(model);
    (moments.mean > target ? low : high) = model.g;
    const double next = model.g + (moments.mean - target) / moments.variance;
    if (std::abs(next - model.g) < 1e-9) return next;
    if (high - low < 1e-12) break;
    model.g = next > low && next < high ? next : (low + high) / 2;
  }
  return model.g;
}

HfmFit fit_g(const Hfm& start, double energy_sum, double rows) {
  const auto greatest = static_cast<double>(start.n - start.k);
  const double inside = std::clamp(energy_sum, 0.5, greatest * rows - 0.5);
  HfmFit fit{.model = start, .g_identified = inside == energy_sum};
  fit.model.g = solve_for_g(start, inside / rows);
  const HfmMoments moments = hfm_moments(fit.model);
  fit.g_error = 1 / std::sqrt(rows * moments.variance);
  const auto limit = static_cast<double>(energy_sum == 0 ? start.k : start.n - 1);
  fit.cross_entropy =
      fit.g_identified ? (fit.model.g * energy_sum / rows + moments.log_z) / ln2 : limit;
  return fit;
}

double mean_energy(const LevelCounts& levels, size_t k) {
  size_t sum = 0;
  for (size_t level = k + 1; level < levels.size(); ++level) sum += (level - k) * levels[level];
  return static_cast<double>(sum) / static_cast<double>(std::reduce(levels.begin(), levels.end()));
}

}  // namespace

HfmMoments hfm_moments(const Hfm& model) {
  // 2^k states have H = 0, and 2^(k + h - 1) have H = h: Z = 2^(k - 1) (2 + sum of (2 e^-g)^h).
  const HfmMoments upper = geometric_moments(static_cast<double>(model.n - model.k), ln2 - model.g);
  const double log_sum =
      std::max(ln2, upper.log_z) + std::log1p(std::exp(-std::abs(upper.log_z - ln2)));
  const double above = std::exp(upper.log_z - log_sum);
  const double at_zero = std::exp(ln2 - log_sum);
  return {.log_z = (static_cast<double>(model.k) - 1) * ln2 + log_sum,
          .mean = above * upper.mean,
          .variance = above * (upper.variance + at_zero * upper.mean * upper.mean)};
}

double mean_level(const LevelCounts& levels) { return mean_energy(levels, 0); }

std::vector<double> level_probabilities(const Hfm& model) {
  const double log_z = hfm_moments(model).log_z;
  std::vector<double> probabilities(model.n + 1);
  for (size_t level = 0; level <= model.n; ++level) {
    const auto free_bits = static_cast<double>(std::max<size_t>(level, 1) - 1);
    const auto energy = static_cast<double>(std::max(level, model.k) - model.k);
    probabilities[level] = std::exp(free_bits * ln2 - model.g * energy - log_z);
  }
  return probabilities;
}

double HfmFit::delta_g() const { return (model.g - ln2) / g_error; }

std::vector<HfmFit> fit_each_k(const LevelCounts& levels) {
  const size_t n = levels.size() - 1;
  const size_t rows = std::reduce(levels.begin(), levels.end());
  std::vector<HfmFit> fits(n);
  size_t rows_above = 0;
  size_t energy_sum = 0;
  double g = ln2;
  for (size_t k = n; k-- > 0;) {
    const size_t telling_rows = rows - rows_above;
    rows_above += levels[k + 1];
    energy_sum += rows_above;
    fits[k] = fit_g({n, k, g}, static_cast<double>(energy_sum), static_cast<double>(rows));
    fits[k].k_identified = telling_rows >= 100;
    g = fits[k].model.g;
  }
  return fits;
}

const HfmFit& best_fit(std::span<const HfmFit> fits) {
  const double least = std::ranges::min(fits, {}, &HfmFit::cross_entropy).cross_entropy;
  const double rounding = 1e-14 * static_cast<double>(fits.size());
  return *std::ranges::find_if(
      fits, [&](const HfmFit& fit) { return fit.cross_entropy <= least + rounding; });
}

}  // namespace abstrata
