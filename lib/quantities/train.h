#pragma once

#include "quantities/quantity.h"

namespace abstrata::train {

inline const Kind kind{"train"};

inline const auto noise = kind.scalar("noise", "entropy given the layer below", Unit::layer_bits);
inline const auto dead =
    kind.scalar("training.dead", "share of units that are always off", Unit::share);
inline const auto saturated =
    kind.scalar("training.saturated", "share of units that are always on", Unit::share);
inline const auto reconstruction = kind.scalar(
    "training.reconstruction", "share of inputs that a reconstruction changes", Unit::share);
inline const auto weight_rms = kind.scalar("training.weight_rms", "typical weight", Unit::number);
inline const auto weight_step =
    kind.scalar("training.weight_step", "step to which weights are rounded", Unit::number);
inline const auto running_log_z = kind.scalar(
    "training.log_z", "log of the partition function, as counted in training", Unit::nats);
inline const auto running_train = kind.scalar(
    "training.train", "log-likelihood of a training row, as counted in training", Unit::nats);
inline const auto running_test = kind.scalar(
    "training.test", "log-likelihood of a test row, as counted in training", Unit::nats);

inline const auto weights = kind.array<float>("weights");
inline const auto visible_bias = kind.array<float>("visible_bias");
inline const auto hidden_bias = kind.array<float>("hidden_bias");
inline const auto states = kind.array<uint8_t>("states");
inline const auto activity = kind.array<double>("activity");
inline const auto curve_epochs = kind.array<int64_t>("curve_epochs");
inline const auto curve_reconstruction = kind.array<double>("curve_reconstruction");
inline const auto curve_activity = kind.array<double>("curve_activity");
inline const auto curve_weight_rms = kind.array<double>("curve_weight_rms");
inline const auto curve_log_z = kind.array<double>("curve_log_z");
inline const auto curve_train = kind.array<double>("curve_train");
inline const auto curve_test = kind.array<double>("curve_test");
inline const auto test_states = kind.array<uint8_t>("test_states");

}  // namespace abstrata::train
