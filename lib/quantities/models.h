#pragma once

#include "quantities/quantity.h"

namespace abstrata::autoregressive {

inline const Kind kind{"autoregressive"};

inline const auto held_out =
    kind.scalar("autoregressive.held_out",
                "the autoregressive model's cross-entropy on held-out rows", Unit::layer_bits);
inline const auto penalty =
    kind.scalar("autoregressive.penalty", "the penalty on its weights", Unit::standard_errors);

inline const auto costs = kind.array<double>("costs");

}  // namespace abstrata::autoregressive

namespace abstrata::models {

inline const Kind kind{"models", "Raise ising.budget."};

/// The share of the structure beyond independent units that a model captures.
struct Shares {
  std::string name;
  std::string words;

  Quantity share_lower = kind.scalar(
      name + ".share_lower", "share of the structure in " + words + ", at least", Unit::share);
  Quantity share_upper = kind.scalar(
      name + ".share_upper", "share of the structure in " + words + ", at most", Unit::share);
};

/// How far a family of models is from a layer.
struct Distances {
  std::string heading(const char* side) const { return headline.empty() ? "" : headline + side; }

  std::string name;
  std::string words;
  std::string headline;

  Quantity held_out =
      kind.scalar("models." + name, "held-out cross-entropy of " + words, Unit::layer_bits);
  Quantity kl_lower = kind.scalar(name + ".kl_lower", "distance from " + words + ", at least",
                                  Unit::layer_bits, {.headline = heading(" >=")});
  Quantity kl_upper = kind.scalar(name + ".kl_upper", "distance from " + words + ", at most",
                                  Unit::layer_bits, {.headline = heading(" <=")});
};

inline const auto entropy_upper = kind.scalar("models.entropy_upper", "entropy, at most",
                                              Unit::layer_bits, {.headline = "entropy <="});

inline const Distances independent{"independent", "independent units", ""};
inline const Distances hfm{"hfm", "the HFM", "from HFM"};
inline const Distances ising{"ising", "the pairwise model", "from pairs"};
inline const Distances k_pairwise{"k_pairwise", "the K-pairwise model", ""};

inline const Shares hfm_shares{"hfm", "the HFM"};
inline const Shares ising_shares{"ising", "the pairwise model"};
inline const Shares k_pairwise_shares{"k_pairwise", "the K-pairwise model"};
inline const Shares autoregressive_shares{"autoregressive", "the autoregressive model"};

}  // namespace abstrata::models
