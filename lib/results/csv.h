#pragma once

#include <ostream>

#include "results/measurements.h"

namespace abstrata {

/// Every scalar of a study, one a row.
void print_csv(const Measurements& measurements, std::ostream& out);

}  // namespace abstrata
