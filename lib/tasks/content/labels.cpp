#include "analysis/content/labels.h"

#include <set>

#include "plan/selection.h"
#include "quantities/content.h"

namespace abstrata {
namespace {

Task labels_task(const Layer& layer) {
  const std::vector<int64_t>& all = *layer.labels;
  const size_t classes = std::set(all.begin(), all.end()).size();
  if (all.size() < least_labelled_rows || classes > most_labels) {
    refuse(
        "'{}' has {} rows with {} different labels, and \"labels\" takes at least {} rows and at "
        "most {} labels. Leave it out with labels.data.",
        layer.place.data, all.size(), classes, least_labelled_rows, most_labels);
  }
  Task task = task_on(layer, "labels", 1);
  task.group = layer.group + "/probe";  // A data set has an array `labels`.
  task.definition.with("labels", Digest{}.with(std::as_bytes(std::span(all))));
  task.capacity.scalars = labels::kind.scalars();
  const auto rows = static_cast<double>(all.size());
  const auto units = static_cast<double>(layer.facts.columns);
  task.cost = {
      std::clamp(6.4 * rows, 1e5, 1.3e6) * (5e-8 + classes * (1e-8 + 7e-10 * units)) + 2e-6 * rows,
      rows * (200 + units / 4) + 16 * units * classes};
  task.run = [layer](const TaskContext& context) {
    const LabelKnowledge found =
        measure_labels(*layer.bits(context), *layer.labels, layer.facts.recording, context.key,
                       context.checkpoint);
    return Outputs{{labels::information(found.information), labels::entropy(found.entropy),
                    labels::accuracy(found.accuracy), labels::chance(found.chance)}};
  };
  return task;
}

void plan_labels(Study& study) {
  std::vector<Layer> layers = layers_to_measure(study, "labels", Measures::bits_of_layers);
  std::set<std::string> without;
  for (const Layer& layer : layers) {
    if (layer.labels) {
      study.plan.add(labels_task(layer));
    } else if (without.insert(layer.place.data).second) {
      study.notes.push_back(fmt::format("{}: \"labels\" is left out, since it has no `label_file`.",
                                        layer.place.data));
    }
  }
}

const Registered<Planner> labels_planner([] {
  return Planner{Stage::analyses, "labels", plan_labels};
});

}  // namespace
}  // namespace abstrata
