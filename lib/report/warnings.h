#pragma once

#include <set>
#include <string>
#include <vector>

#include "results/measurements.h"

namespace abstrata {

/// Something in one data set and variant that a user should know before trusting its numbers.
struct Warning {
  std::string data;
  std::string variant;
  std::string problem;
  std::string advice;
  std::set<int64_t> layers;  ///< Where it was found; 0 is in neither set.
  std::set<int64_t> seeds;
};

/// Unconverged computations, and what topics warn of.
std::vector<Warning> find_warnings(const Measurements& measurements);

/// A text for each problem: "mnist, layers 1-2, seed 3; twos, layer 1: the problem. The advice."
std::vector<std::string> describe(const std::vector<Warning>& warnings);

}  // namespace abstrata
