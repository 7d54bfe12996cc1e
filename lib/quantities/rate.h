#pragma once

#include "quantities/quantity.h"

namespace abstrata::rate {

inline const Kind kind{"rate"};

inline const auto successes = kind.scalar("rate.successes", "successes", Unit::count);
inline const auto trials = kind.scalar("rate.trials", "trials", Unit::count);
inline const auto mean = kind.scalar("rate.mean", "mean of the rate", Unit::share);
inline const auto deviation =
    kind.scalar("rate.deviation", "standard deviation of the rate", Unit::share);
inline const auto credibility =
    kind.scalar("rate.credibility", "credibility of the interval", Unit::share);
inline const auto lower = kind.scalar("rate.lower", "lower end of the interval", Unit::share);
inline const auto upper = kind.scalar("rate.upper", "upper end of the interval", Unit::share);
inline const auto level = kind.scalar("rate.level", "level to compare with", Unit::share);
inline const auto above =
    kind.scalar("rate.above", "probability of a rate above the level", Unit::share);
inline const auto below =
    kind.scalar("rate.below", "probability of a rate below the level", Unit::share);
inline const auto log10_above =
    kind.scalar("rate.log10_above", "log10 of the probability above", Unit::number);
inline const auto log10_below =
    kind.scalar("rate.log10_below", "log10 of the probability below", Unit::number);

inline const auto rates = kind.array<double>("rates");
inline const auto densities = kind.array<double>("densities");

}  // namespace abstrata::rate
