#pragma once

#include "quantities/quantity.h"

namespace abstrata::labels {

inline const Kind kind{"labels"};

inline const auto information =
    kind.scalar("labels.information", "information on the labels, at least", Unit::bits);
inline const auto entropy = kind.scalar("labels.entropy", "entropy of the labels", Unit::bits);
inline const auto accuracy = kind.scalar("labels.accuracy", "accuracy of a linear probe",
                                         Unit::share, {.headline = "probe"});
inline const auto chance =
    kind.scalar("labels.chance", "accuracy of the commonest label", Unit::share);

}  // namespace abstrata::labels

namespace abstrata::dimension {

inline const Kind kind{"dimension"};

inline const auto bits = kind.scalar("dimension.bits", "binary intrinsic dimension", Unit::bits,
                                     {.headline = "dimension"});
inline const auto slope =
    kind.scalar("dimension.slope", "growth of the dimension with distance", Unit::number);
inline const auto misfit =
    kind.scalar("dimension.misfit", "misfit of the Hamming distances", Unit::bits);

}  // namespace abstrata::dimension

namespace abstrata::responses {

inline const Kind kind{"responses"};

inline const auto differences = kind.array<float>("differences");

}  // namespace abstrata::responses
