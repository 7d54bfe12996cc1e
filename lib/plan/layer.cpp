#include "plan/layer.h"

namespace abstrata {

std::shared_ptr<const BitMatrix> Layer::bits(const TaskContext& context) const {
  const std::shared_ptr<const Samples> held = samples(context);
  return {held, &std::get<BitMatrix>(*held)};
}

Task task_on(const Layer& layer, const std::string& kind, int version) {
  Task task{kind, layer.place, layer.group + "/" + kind, Definition(kind, version), layer.needs};
  task.definition.with("input", layer.digest);
  if (layer.facts.recording) task.definition.with("recording", true);
  return task;
}

}  // namespace abstrata
