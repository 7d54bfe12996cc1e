#include "network/rounded_rbm.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace abstrata {
namespace {

constexpr int largest_count = 32767;
constexpr FieldScale coarsest_scale{186};  // A step of 1/16.

/// Rounds `bias` into `offset`, and says whether every field that a state can give fits 16 bits.
bool round_offset(const std::vector<float>& bias, float factor, const SignedTotals& totals,
                  Panels<int16_t>& offset) {
  bool fits = true;
  for (size_t unit = 0; unit < bias.size(); ++unit) {
    const float scaled = bias[unit] * factor;
    if (!(std::abs(scaled) < largest_count)) return false;
    const int count = static_cast<int>(scaled + std::copysign(0.5F, scaled));
    offset(0, unit) = static_cast<int16_t>(count);
    // A weight at the limit may have been cut off, so the totals must fit without the bias too.
    fits &= totals(0, unit) + std::max(count, 0) < largest_count &&
            totals(1, unit) - std::min(count, 0) < largest_count;
  }
  return fits;
}

}  // namespace

PanelledRbm::PanelledRbm(const Rbm& rbm)
    : weights(whole_panels(rbm.inputs()), rbm.units()),
      visible_bias(rbm.visible_bias),
      hidden_bias(rbm.hidden_bias) {
  for (size_t i = 0; i < rbm.inputs(); ++i) {
    for (size_t j = 0; j < rbm.units(); ++j) weights(i, j) = rbm.weights(i, j);
  }
}

Rbm PanelledRbm::plain() const {
  Rbm rbm{Matrix<float>(visible_bias.size(), hidden_bias.size()), visible_bias, hidden_bias};
  for (size_t i = 0; i < rbm.inputs(); ++i) {
    for (size_t j = 0; j < rbm.units(); ++j) rbm.weights(i, j) = weights(i, j);
  }
  return rbm;
}

RoundedRbm::RoundedRbm(const PanelledRbm& rbm, FieldScale finest)
    : scale_(finest),
      up_(rbm.visible_bias.size(), rbm.hidden_bias.size()),
      down_(rbm.hidden_bias.size(), rbm.visible_bias.size()),
      hidden_totals_(2, units()),
      visible_totals_(2, inputs()) {
  follow(rbm);
}

void RoundedRbm::follow(const PanelledRbm& rbm) {
  round_all(rbm);
  finish(rbm);
}

void RoundedRbm::round(const PanelledRbm& rbm, size_t panel) {
  if (panel == 0) {
    hidden_totals_.clear();
    visible_totals_.clear();
  }
  round_panel(rbm.weights, panel, static_cast<float>(1 / scale_.step()),
              {up_.rows, down_.rows, hidden_totals_, visible_totals_});
}

void RoundedRbm::finish(const PanelledRbm& rbm) {
  while (!round_biases(rbm)) {
    if (scale_.multiple == coarsest_scale.multiple) {
      fail(
          "the weights have grown until a unit's field can pass {:.0f}, which is beyond what can "
          "be sampled faithfully. Lower training.rate or training.momentum, or set "
          "training.weight_decay.",
          largest_count * scale_.step());
    }
    const int coarser = scale_.multiple + 1 + scale_.multiple / 8;
    scale_.multiple = static_cast<int16_t>(std::min<int>(coarser, coarsest_scale.multiple));
    round_all(rbm);
  }
  up_.prepare();
  down_.prepare();
}

void RoundedRbm::round_all(const PanelledRbm& rbm) {
  for (size_t panel = 0; panel < rbm.weights.panels(); ++panel) round(rbm, panel);
}

bool RoundedRbm::round_biases(const PanelledRbm& rbm) {
  const auto factor = static_cast<float>(1 / scale_.step());
  return round_offset(rbm.hidden_bias, factor, hidden_totals_, up_.offset) &&
         round_offset(rbm.visible_bias, factor, visible_totals_, down_.offset);
}

}  // namespace abstrata
