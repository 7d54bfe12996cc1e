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
inline const auto below =
    kind.scalar("likelihood.below", "how much lower the true log-likelihoods may be", Unit::nats);
inline const auto above =
    kind.scalar("likelihood.above", "how much higher the true log-likelihoods may be", Unit::nats);
inline const auto network_train =
    kind.scalar("likelihood.network_train",
                "lower bound on the whole network's log-likelihood of a training row", Unit::nats);
inline const auto network_test =
    kind.scalar("likelihood.network_test",
                "lower bound on the whole network's log-likelihood of a test row", Unit::nats);

}  // namespace abstrata::likelihood
