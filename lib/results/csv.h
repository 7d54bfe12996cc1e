#pragma once

#include <filesystem>
#include <ostream>
#include <vector>

#include "results/measurements.h"

namespace abstrata {

/// Every scalar of the pooled files, one a row.
void print_csv(const std::vector<std::filesystem::path>& files, std::ostream& out);
void print_csv(const Measurements& measurements, std::ostream& out);

}  // namespace abstrata
