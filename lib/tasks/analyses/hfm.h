#pragma once

#include "analysis/hfm/gauge_search.h"
#include "plan/study.h"

namespace abstrata {

/// The options in [hfm].
struct HfmSettings {
  explicit HfmSettings(const Study& study);

  GaugeRule gauge;
  Definition definition;
};

/// The cost of reading a layer and fitting the HFM to it `fits` times.
Cost hfm_cost(const SampleFacts& facts, double fits);

}  // namespace abstrata
