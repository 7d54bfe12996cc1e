// Checks that fits recover planted models within their sampling error, up to 200 units.

#include <fmt/format.h>

#include "analysis/ising/fit.h"
#include "support/ising_models.h"

int main() {
  using namespace abstrata;
  constexpr size_t rows = 100000;
  bool passed = true;
  fmt::print("units  converged  mean square error in standard errors  allowed\n");
  for (const size_t units : {12, 25, 60, 200}) {
    const IsingModel planted = random_ising_model(units, 0.5, 1);
    const BitMatrix states = plain_gibbs_rows(planted, rows, 1);
    Checkpoint unsaved;
    const IsingFit fit = fit_ising(states, {}, 0, {}, unsaved);
    const double ratio = wald_ratio(fit.model, planted, states);
    const double allowed = 4 * std::sqrt(4.0 / static_cast<double>(units * (units + 1)));
    fmt::print("{:5}  {:9}  {:36.3f}  1 +- {:.3f}\n", units, fit.check.converged(), ratio, allowed);
    passed = passed && fit.check.converged() && std::abs(ratio - 1) <= allowed;
  }
  return passed ? 0 : 1;
}
