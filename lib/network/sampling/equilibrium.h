#pragma once

#include "core/checkpoint.h"
#include "network/rbm.h"

namespace abstrata {

/// Visible states of an RBM, drawn by its own law.
struct Equilibrium {
  /// Beyond this disagreement, the weights of the model's modes may be far off.
  static constexpr double most_disagreement = 1;

  bool mixed() const { return !(disagreement > most_disagreement); }
  /// Whether the model has more weight near the data than wherever the draws are.
  bool missed_data() const { return shortfall > most_disagreement; }

  bool operator==(const Equilibrium&) const = default;
  void serialise(auto& archive) { archive(visible, exact, disagreement, shortfall); }

  BitMatrix visible;
  bool exact = false;
  /// In nats: by how much the ln Z of the two populations differ, or fall short of that of a third,
  /// which goes the other way from the data and so knows any mode there that they have missed.
  double disagreement = 0;
  double shortfall = 0;  ///< The latter alone, for the better population.
};

/// Draws exactly where one side can be enumerated. Otherwise two independent populations are
/// annealed in `steps` Gibbs steps, from independent units with the column means of `data`.
Equilibrium draw_equilibrium(const Rbm& rbm, const BitMatrix& data, size_t count, size_t steps,
                             RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata
