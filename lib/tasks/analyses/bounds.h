#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/models/bounds.h"
#include "plan/study.h"

namespace abstrata {

/// Refuses a layer whose fifth of the rows is too small to give an error.
void require_rows_to_hold_out(const Layer& layer, const std::string& analysis);

/// Plans the bounds of those `layers` that belong to a network, and returns the tasks by the
/// layer's group.
std::map<std::string, TaskId> plan_bounds_of(Study& study, const std::vector<Layer>& layers);

/// What `task`, among the running task's needs, has stored.
EntropyBounds read_bounds(const TaskContext& context, TaskId task);

}  // namespace abstrata
