#pragma once

#include "analysis/ising/fit.h"
#include "analysis/models/autoregressive.h"
#include "analysis/models/ladder.h"
#include "statistics/held_out.h"
#include "support/planted_mixtures.h"

namespace abstrata {

enum PlantedRung : size_t { independent_place, hfm_place, ising_place, autoregressive_place };

/// All four models of a layer, with its bounds.
inline Ladder ladder_of_planted(const PlantedLayer& layer, RandomKey key) {
  Checkpoint unsaved;
  const RowSplit split = split_rows(layer.states.rows(), layer.recording, key.with("split"));
  const BitMatrix fitted = select_rows(layer.states, split.fitted);
  const BitMatrix scored = select_rows(layer.states, split.held_out);
  const IsingFit fit = fit_ising(fitted, {}, 0, key.with("ising"), unsaved);
  const Rung ising = ising_rung(fit.model, fit.check.log_z, fitted, scored);
  return compare_rungs(
      {independent_rung(fitted, scored),
       hfm_rung(fitted, scored, GaugeRule::search, unsaved),
       ising,
       {.costs = score_autoregressive(fitted, scored, layer.recording, key, unsaved).costs}},
      bound_entropy(layer.source(), layer.states, split.held_out, unsaved), layer.recording);
}

}  // namespace abstrata
