#pragma once

#include <vector>

#include "kernels/fields/bernoulli.h"
#include "kernels/fields/rounding.h"
#include "kernels/fields/row_sums.h"
#include "network/rbm.h"

namespace abstrata {

/// An RBM's parameters as the kernels lay them out.
struct PanelledRbm {
  PanelledRbm() = default;
  explicit PanelledRbm(const Rbm& rbm);
  Rbm plain() const;

  void serialise(auto& archive) { archive(weights, visible_bias, hidden_bias); }

  Panels<float> weights;  ///< Padded to a multiple of 32 rows.
  std::vector<float> visible_bias;
  std::vector<float> hidden_bias;
};

/// An RBM in 16-bit integers, at a scale at which no state can make a field overflow. Sums of
/// integers are exact, so sampling from it does not depend on threads or on the width of vectors.
class RoundedRbm {
 public:
  /// Takes `finest`, or a coarser scale if the fields need one. Throws if that would be so coarse
  /// as to distort the model.
  explicit RoundedRbm(const PanelledRbm& rbm, FieldScale finest = {});
  explicit RoundedRbm(const Rbm& rbm) : RoundedRbm(PanelledRbm(rbm)) {}

  size_t inputs() const { return down_.rows.columns(); }
  size_t units() const { return up_.rows.columns(); }
  FieldScale scale() const { return scale_; }
  /// Give the fields on the hidden and on the visible units.
  const RowTable& up() const { return up_; }
  const RowTable& down() const { return down_; }

  /// Takes on the changed parameters `rbm`. The scale can only grow coarser.
  void follow(const PanelledRbm& rbm);

  /// The same in parts: `round` each panel of weights in turn, while it is in the cache,
  /// and then `finish`.
  void round(const PanelledRbm& rbm, size_t panel);
  void finish(const PanelledRbm& rbm);

  void serialise(auto& archive) { archive(scale_, up_, down_); }

 private:
  void round_all(const PanelledRbm& rbm);
  bool round_biases(const PanelledRbm& rbm);

  FieldScale scale_;
  RowTable up_;
  RowTable down_;
  SignedTotals hidden_totals_;
  SignedTotals visible_totals_;
};

}  // namespace abstrata
