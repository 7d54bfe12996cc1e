#pragma once

#include "core/samples.h"
#include "plan/task.h"

namespace abstrata {

/// The shorter side of a matrix whose spectrum is taken: at this size, a quarter of an hour.
constexpr size_t longest_spectrum_side = 20'000;

/// What the cost of analysing a matrix depends on.
struct MatrixSize {
  enum class Entries { bits, floats, doubles };
  static Entries entries_of(const Samples& samples) {
    return static_cast<Entries>(samples.index());
  }

  double rows = 0;
  double columns = 0;
  Entries entries = Entries::doubles;
  bool recording = false;

  double bytes() const;
};

// Seconds on one core.
double top_component_seconds(MatrixSize size);
double projection_seconds(MatrixSize size, double components);
double precision_seconds(MatrixSize size);
double prior_seconds(MatrixSize size, bool chooses_strength);

/// Of `measure_spectrum`. Its trial serves for the figures above too.
Cost spectrum_cost(MatrixSize size, size_t components, size_t shuffles);

/// Of `find_assemblies` with the plain spectrum, and of `measure_reactivation`.
Cost assemblies_cost(MatrixSize size, size_t most, size_t draws);
Cost reactivation_cost(MatrixSize size, size_t most);

}  // namespace abstrata
