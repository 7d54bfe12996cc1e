#pragma once

#include "quantities/quantity.h"

namespace abstrata {

/// What every kind of task that takes a spectrum stores, under its own name.
struct Eigenvalues {
  const Kind& kind;

  Quantity r = kind.scalar(kind.name + ".r", "columns over rows", Unit::number);
  Quantity edge = kind.scalar(kind.name + ".edge", "Marchenko-Pastur edge", Unit::variance);
  Quantity signals = kind.scalar(kind.name + ".signals", "eigenvalues above the edge", Unit::count);
  Quantity threshold =
      kind.scalar(kind.name + ".threshold", "threshold of the test", Unit::variance);
  Quantity eigenvalue = kind.scalar(kind.name + ".eigenvalue", "eigenvalue of a component",
                                    Unit::variance, {.itemised = true});

  StoredArray<double> eigenvalues = kind.array<double>("eigenvalues");
  StoredArray<double> components = kind.array<double>("components");
  StoredArray<double> marchenko_pastur = kind.array<double>("marchenko_pastur");
  StoredArray<double> null_tops = kind.array<double>("null_tops");
};

}  // namespace abstrata
