#include "analysis/breadth.h"

#include <algorithm>

namespace abstrata {

std::vector<BreadthStep> breadth_steps(
    const std::vector<std::string>& breadth,
    const std::function<std::vector<std::string>(const std::string&)>& parts_of) {
  std::vector<BreadthStep> steps;
  for (size_t i = 0; i < breadth.size(); ++i) {
    std::vector<std::string> narrower = parts_of(breadth[i]);
    if (i > 0) narrower.insert(narrower.begin(), breadth[i - 1]);
    for (const std::string& narrow : narrower) {
      const BreadthStep step{narrow, breadth[i]};
      if (std::ranges::find(steps, step) == steps.end()) steps.push_back(step);
    }
  }
  return steps;
}

}  // namespace abstrata
