#pragma once

#include <algorithm>

#include "plan/selection.h"
#include "quantities/controls.h"

namespace abstrata {

struct ControlKeys {
  static constexpr auto table = "controls";
  void declare(Keys& keys) {
    keys.add("run", run, "what the verdicts are checked against",
             {.words = control_names, .effect = Effect::coverage});
  }

  std::vector<Control> run{Control::tiled};
};

/// Which controls a study asks for, and where.
class ChosenControls {
 public:
  explicit ChosenControls(const Study& study)
      : run_(read_keys<ControlKeys>(study.settings.table("controls")).run),
        selection_(read_selection(study, "controls")) {}

  bool cover(Control control, const Place& place) const {
    return std::ranges::count(run_, control) > 0 && selection_.covers(place);
  }

  /// The lowest layers of `stack`, up to the highest that `control` covers.
  std::span<const Layer> covered_part(Control control, std::span<const Layer> stack) const {
    while (!stack.empty() && !cover(control, stack.back().place))
      stack = stack.first(stack.size() - 1);
    return stack;
  }

 private:
  std::vector<Control> run_;
  Selection selection_;
};

}  // namespace abstrata
