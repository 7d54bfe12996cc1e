#pragma once

#include "analysis/ising/fit.h"
#include "plan/study.h"

namespace abstrata {

/// Part of the version of every task that makes fits or measures them.
constexpr int ising_fit_version = 2;

/// The keys of [ising] that decide a fit.
struct IsingFitKeys {
  static constexpr auto table = "ising";
  void declare(Keys& keys);

  IsingOptions options(IsingFeatures features) const {
    return {number_in(prior), number_in(budget), features};
  }

  NumberOrWord prior = 1.0;
  NumberOrWord budget = "auto";
};

/// Whether the study asks for the K-pairwise model beside the pairwise one.
bool fits_k_pairwise(const Study& study);

/// The task that fits a model to all rows of `layer`, or to those that are not held out. Analyses
/// that ask for the same fit share it.
TaskId plan_ising_fit(Study& study, const Layer& layer, bool all_rows,
                      IsingFeatures features = IsingFeatures::pairs);

/// A fit to all rows comes with `ising_draws` rows from the model, in `check.drawn`.
IsingFit read_ising_fit(const TaskContext& context, TaskId task);

/// The same from wherever `array(name)` finds what that task stored.
IsingFit ising_fit_from_arrays(const std::function<Array(const std::string&)>& array);

/// The task that fits `sets` random sets of `size` units.
Task ising_size_task(const Layer& layer, const IsingFitKeys& keys, size_t size, size_t sets);

}  // namespace abstrata
