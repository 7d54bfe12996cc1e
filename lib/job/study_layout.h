#pragma once

#include "plan/study.h"
#include "schedule/task_queue.h"
#include "store/layout.h"

namespace abstrata {

/// The study as the results file sees it.
ResultsLayout layout_of(const StudyFile& file, const Study& study);

/// The study as the scheduler sees it, with no task done.
std::vector<GraphTask> graph_of(const Plan& plan);

}  // namespace abstrata
