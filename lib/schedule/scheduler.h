#pragma once

#include <functional>
#include <vector>

#include "schedule/ranks.h"
#include "schedule/task_queue.h"
#include "schedule/worker.h"

namespace abstrata {

/// Called on rank 0 many times a second.
using ProgressWatcher = std::function<void(const TaskTally& tally, double seconds_left)>;

/// Runs the tasks that are not done, until none can run or a stop is requested on any rank. Rank 0
/// hands them out and works too. All ranks call it together; only rank 0's graph and tally count.
TaskTally run_graph(const Ranks& ranks, const std::vector<GraphTask>& graph, const Work& work,
                    const ProgressWatcher& watch);

}  // namespace abstrata
