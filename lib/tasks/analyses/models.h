#pragma once

#include "analysis/models/autoregressive.h"
#include "settings/keys.h"

namespace abstrata {

struct ModelsKeys {
  static constexpr auto table = "models";
  void declare(Keys& keys) {
    keys.add("ising_width", ising_width, "leave the Ising model out of layers wider than this",
             {.bounds = {0, most_autoregressive_units}, .effect = Effect::coverage});
  }

  size_t ising_width = most_autoregressive_units;
};

}  // namespace abstrata
