#pragma once

#include "analysis/hfm/gauge_search.h"
#include "plan/study.h"

namespace abstrata {

struct HfmKeys {
  static constexpr auto table = "hfm";
  void declare(Keys& keys) {
    keys.add("gauge", gauge, "how the units are ordered and flipped",
             {.words = {"search", "mode", "none"}, .implied = "search"});
  }

  GaugeRule gauge = GaugeRule::search;
};

/// The cost of reading a layer and fitting the HFM to it `fits` times.
Cost hfm_cost(const SampleFacts& facts, double fits);

}  // namespace abstrata
