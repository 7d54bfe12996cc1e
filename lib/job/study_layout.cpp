#include "job/study_layout.h"

#include "core/build_info.h"

namespace abstrata {

ResultsLayout layout_of(const StudyFile& file, const Study& study) {
  ResultsLayout layout;
  Provenance& provenance = layout.index.provenance;
  provenance = {file.name(), file.resolved(), build_description()};
  for (const auto& [path, checksum] : study.inputs) {
    provenance.input_files.push_back(path);
    provenance.input_checksums.push_back(checksum.hex());
  }
  layout.index.entries = study.plan.entries();
  for (TaskId id = 0; id < study.plan.tasks().size(); ++id) {
    const Task& task = study.plan.tasks()[id];
    layout.add({study.plan.digest(id), task.definition.text(), task.cost.seconds}, task.group,
               task.capacity);
  }
  return layout;
}

std::vector<GraphTask> graph_of(const Plan& plan) {
  std::vector<GraphTask> graph;
  for (const Task& task : plan.tasks()) graph.push_back({task.needs, task.cost.seconds});
  return graph;
}

}  // namespace abstrata
