#pragma once

#include "quantities/quantity.h"

namespace abstrata::likelihood {

inline const Kind kind{"likelihood", "Raise likelihood.steps."};

inline const auto train =
    kind.scalar("likelihood.train", "log-likelihood of a training row", Unit::nats);
inline const auto log_z =
    kind.scalar("likelihood.log_z", "log of the partition function", Unit::nats);
inline const auto test = kind.scalar("likelihood.test", "log-likelihood of a test row", Unit::nats,
                                     {.headline = "test ln p"});
inline const auto log_z_reverse = kind.scalar(
    "likelihood.log_z_reverse", "log of the partition function, annealed in reverse", Unit::nats);

}  // namespace abstrata::likelihood
