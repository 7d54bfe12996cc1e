#include "tasks/networks/stored_stack.h"

#include <algorithm>

#include "core/error.h"
#include "quantities/variants.h"

namespace abstrata {

std::vector<Entry> stack_up_to(const Results& results, const Entry& top) {
  std::vector<Entry> stack{top};
  while (stack.back().place.layer > 1) {
    const Entry above = stack.back();
    const auto is_below = [&](const Entry& entry) {
      const Place& place = entry.place;
      if (entry.kind != above.kind || place.data != above.place.data ||
          place.seed != above.place.seed || place.layer != above.place.layer - 1) {
        return false;
      }
      if (!TrainingName::parse(above.place.variant).epoch)
        return place.variant == above.place.variant;
      const std::string line = "\ninput = " + results.tasks()[entry.task].digest.hex();
      return results.tasks()[above.task].definition.find(line) != std::string::npos;
    };
    const auto below = std::ranges::find_if(results.entries(), is_below);
    if (below == results.entries().end()) fail("'{}' has no layer below it", describe(above));
    stack.push_back(*below);
  }
  std::ranges::reverse(stack);
  return stack;
}

}  // namespace abstrata
