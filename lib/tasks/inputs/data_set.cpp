#include "tasks/inputs/data_set.h"

#include <algorithm>
#include <numeric>

#include "quantities/data.h"

namespace abstrata {
namespace {

Layer held_layer(const std::string& name, std::string group, Samples samples, SampleFacts facts) {
  Layer layer{{name}, std::move(group), facts_of(samples, std::move(facts)), digest_of(samples)};
  layer.place.width = static_cast<int64_t>(layer.facts.columns);
  layer.samples = holding(std::move(samples));
  return layer;
}

/// In stretches of rows, so that there is only the one copy.
Array packed_states(const BitMatrix& bits) {
  constexpr size_t stretch = 1 << 14;
  Array states(data::states.room({bits.rows(), bytes_for(bits.columns())}).second);
  auto next = states.bytes.begin();
  for (size_t first = 0; first < bits.rows(); first += stretch) {
    std::vector<size_t> rows(std::min(stretch, bits.rows() - first));
    std::iota(rows.begin(), rows.end(), first);
    const Matrix<uint8_t> packed = pack_bytes(select_rows(bits, rows));
    next = std::ranges::copy(std::as_bytes(std::span(packed.values)), next).out;
  }
  return states;
}

Task data_set_task(const Layer& layer, const NewDataSet& set) {
  const SampleFacts& facts = layer.facts;
  std::map<std::string, ArrayShape> shapes;
  if (facts.binary) shapes.insert(data::states.room({facts.rows, bytes_for(facts.columns)}));
  if (!set.labels.empty()) shapes.insert(data::labels.room({facts.rows}));
  Task task = facts_task(layer, shapes, [layer, labels = set.labels](const TaskContext& context) {
    std::map<std::string, Array> arrays;
    if (layer.facts.binary) arrays[data::states.name] = packed_states(*layer.bits(context));
    if (!labels.empty()) arrays.insert(data::labels(labels));
    return arrays;
  });
  task.definition.with(set.remarks.lines());
  if (!set.labels.empty())
    task.definition.with("labels", Digest{}.with(std::as_bytes(std::span(set.labels))));
  return task;
}

/// "; 13.3% ones, 71 constant columns": what shows a wrong threshold at a glance.
std::string describe_bits(const BitMatrix& bits) {
  const std::vector<size_t> counts = column_counts(bits);
  const auto constant = std::ranges::count(counts, 0) + std::ranges::count(counts, bits.rows());
  const double share = std::accumulate(counts.begin(), counts.end(), 0.0) /
                       static_cast<double>(bits.rows() * bits.columns());
  return fmt::format(
      "; {:.1f}% ones{}", 100 * share,
      constant == 0 ? ""
                    : fmt::format(", {} constant column{}", constant, constant > 1 ? "s" : ""));
}

}  // namespace

Definition InputRemarks::lines() const {
  Definition definition;
  if (checksum) definition.remark(key + " (checksum)", *checksum);
  for (const std::string& remark : reader) {
    if (remark.find("left out") == std::string::npos && !remark.starts_with("yes")) continue;
    // In the key, since a line whose value changes disowns the stored task.
    definition.set(fmt::format("{} ({})", key, remark), {"read that way", true});
  }
  return definition;
}

Digest digest_of(const Samples& samples) {
  const Digest kind = Digest{}.with(samples.index());
  return std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, BitMatrix>) {
          return kind.with(held.columns()).with(std::as_bytes(held.words()));
        } else {
          return kind.with(held.columns).with(std::as_bytes(std::span(held.values)));
        }
      },
      samples);
}

SampleFacts facts_of(const Samples& samples, SampleFacts facts) {
  std::visit(
      [&]<class Held>(const Held& held) {
        facts.binary = std::is_same_v<Held, BitMatrix>;
        if constexpr (std::is_same_v<Held, BitMatrix>) {
          facts.rows = held.rows();
          facts.columns = held.columns();
        } else {
          facts.rows = held.rows;
          facts.columns = held.columns;
        }
      },
      samples);
  return facts;
}

decltype(Layer::samples) holding(Samples samples) {
  auto held = std::make_shared<const Samples>(std::move(samples));
  return [held = std::move(held)](const TaskContext&) { return held; };
}

Task facts_task(const Layer& layer, std::map<std::string, ArrayShape> shapes,
                std::function<std::map<std::string, Array>(const TaskContext&)> arrays) {
  const SampleFacts& facts = layer.facts;
  Task task = task_on(layer, "data", 1);
  task.group = layer.group;
  task.definition.with("image_width", facts.image_width).with("arrays", shapes.size());
  if (!facts.column_names.empty()) {
    const Array names(facts.column_names);
    shapes.insert(data::column_names.room(names.shape.extents));
    task.definition.with("column_names", Digest{}.with(names.bytes));
  }
  for (const auto& [name, shape] : shapes)
    task.cost.bytes += 2 * static_cast<double>(shape.bytes());
  constexpr double seconds_a_byte = 2e-9;
  task.cost.seconds = task.cost.bytes * seconds_a_byte;
  task.capacity = {data::kind.scalars(), std::move(shapes)};
  task.run = [facts, arrays = std::move(arrays)](const TaskContext& context) {
    Outputs outputs{{data::rows(facts.rows), data::image_width(facts.image_width)}};
    if (arrays) outputs.arrays = arrays(context);
    if (!facts.column_names.empty()) outputs.arrays.insert(data::column_names(facts.column_names));
    return outputs;
  };
  return task;
}

void add_data_set(Study& study, NewDataSet set) {
  const std::string group = "/data/" + set.name;
  const auto* const bits = std::get_if<BitMatrix>(&set.samples);
  const std::string bits_note = bits != nullptr ? describe_bits(*bits) : "";
  DataSet data{held_layer(set.name, group, std::move(set.samples), set.facts), {}, set.parts};
  if (set.test) data.test = held_layer(set.name, group + "/test", std::move(*set.test), set.facts);
  if (!set.labels.empty()) data.train.labels = std::make_shared<std::vector<int64_t>>(set.labels);
  study.plan.add(data_set_task(data.train, set));
  study.layers.push_back(data.train);
  study.notes.push_back(fmt::format(
      "{}: {} rows x {} columns{}; {}{}", set.name, data.train.facts.rows, data.train.facts.columns,
      data.test ? fmt::format(", {} test rows", data.test->facts.rows) : "", set.note, bits_note));

  // The sets are made in whatever order saves reading, and listed in the file's.
  const std::vector<std::string> names = study.settings.table("data").names();
  const auto position = [&](const std::string& name) { return std::ranges::find(names, name); };
  const auto later = std::ranges::upper_bound(
      study.data, position(set.name), {}, [&](const auto& entry) { return position(entry.first); });
  study.data.emplace(later, set.name, std::move(data));
}

}  // namespace abstrata
