#include "plan/layer.h"

namespace abstrata {

std::shared_ptr<const BitMatrix> Layer::bits(const TaskContext& context) const {
  const std::shared_ptr<const Samples> held = samples(context);
  return {held, &std::get<BitMatrix>(*held)};
}

decltype(Layer::samples) stored_states(TaskId task, const StoredArray<uint8_t>& array,
                                       size_t width) {
  return [=](const TaskContext& context) {
    return std::make_shared<const Samples>(unpack_bytes(context.matrix(task, array), width));
  };
}

RowSplit held_out_split(const Layer& layer) {
  return split_rows(layer.facts.rows, layer.facts.recording, layer.digest.with("held out"));
}

Task task_on(const Layer& layer, const std::string& kind, int version) {
  Task task{kind, layer.place, layer.group + "/" + kind, Definition(kind, version), layer.needs};
  task.definition.with("input", layer.digest);
  if (layer.facts.recording) task.definition.with("recording", true);
  return task;
}

}  // namespace abstrata
