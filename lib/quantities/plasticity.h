#pragma once

#include "quantities/quantity.h"

// A retrained layer also stores the arrays of train.h.
namespace abstrata::plasticity {

inline const Kind kind{"plasticity"};

inline const auto rms = kind.scalar("plasticity.rms", "typical change of a weight", Unit::number,
                                    {.headline = "change"});
inline const auto relative =
    kind.scalar("plasticity.relative", "change of the weights over their size", Unit::number);
inline const auto cosine =
    kind.scalar("plasticity.cosine", "cosine between old and new weights", Unit::number);

}  // namespace abstrata::plasticity
