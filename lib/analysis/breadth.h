#pragma once

#include <functional>
#include <string>
#include <vector>

namespace abstrata {

/// Breadth is judged on this many of a network's deepest layers.
constexpr size_t breadth_layers = 3;

/// Two data sets, of which the second is drawn from a wider domain.
struct BreadthStep {
  std::string narrow;
  std::string wide;

  bool operator==(const BreadthStep&) const = default;
};

/// Each of `breadth` against the one before it and, if it is a union, against each of its parts.
std::vector<BreadthStep> breadth_steps(
    const std::vector<std::string>& breadth,
    const std::function<std::vector<std::string>(const std::string&)>& parts_of);

}  // namespace abstrata
