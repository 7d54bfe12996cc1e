#pragma once

#include <algorithm>

#include "plan/study.h"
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

inline bool runs_control(const Study& study, Control control) {
  return std::ranges::count(read_keys<ControlKeys>(study.settings.table("controls")).run, control) >
         0;
}

}  // namespace abstrata
