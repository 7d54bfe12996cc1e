#include "analysis/assemblies/assemblies.h"

#include <algorithm>

#include "report/lecture/results.h"

namespace abstrata {
namespace {

void add_reactivations(LectureResults& results, const std::vector<std::string>& cells,
                       size_t assemblies) {
  TextTable table{{{"assembly", "epoch", "bins", "reactivation", "p", "(v.s)^2"}}, 2};
  std::vector<std::string> notes;
  const std::vector<PooledEntry> epochs = results.entries("reactivation");
  for (size_t k = 0; k < std::max<size_t>(assemblies, 1); ++k) {
    for (const PooledEntry& pooled : epochs) {
      const std::string epoch = pooled.entry->group.substr(pooled.entry->group.rfind('/') + 1);
      const auto cell = [&](const std::string& quantity) {
        return results.cell(fmt::format("assemblies.{}.{}", quantity, epoch),
                            std::to_string(k + 1));
      };
      table.rows.push_back({std::to_string(k + 1), epoch, results.cell("assemblies.bins." + epoch),
                            cell("reactivation"), cell("p_value"), cell("raw_reactivation")});
      if (k > 0 || results.value("assemblies.dropped_cells." + epoch) == 0 || epoch == "task")
        continue;
      notes.push_back(fmt::format("Silent or constant in {}, and counted as 0 there: {}.", epoch,
                                  names_at_positions(cells, pooled.array("dropped_cells"))));
    }
  }
  if (assemblies == 0 || epochs.empty()) return;
  notes.emplace_back(
      "p: the share of circular shifts that reactivate as much, for each row on its own. Any "
      "lasting correlation makes it small, so compare the epochs for what the task added.");
  results.passages.push_back({.table = std::move(table), .below = std::move(notes)});
}

/// How the assemblies were found, of which `followed` are stored.
Passage task_spectrum_passage(LectureResults& results, const PooledEntry& entry,
                              const std::vector<std::string>& cells, size_t followed) {
  const auto dropped = static_cast<size_t>(results.value("assemblies.dropped_cells"));
  const auto count = static_cast<size_t>(results.value("assemblies.count"));
  std::vector<std::string> eigenvalues;
  while (eigenvalues.size() < count + 3 &&
         results.has("assemblies.eigenvalue", std::to_string(eigenvalues.size() + 1))) {
    eigenvalues.push_back(
        results.cell("assemblies.eigenvalue", std::to_string(eigenvalues.size() + 1), 7));
  }
  std::vector lines{fmt::format("In the task: {} bins of {} cells, r = {}.",
                                results.cell("assemblies.bins"), cells.size() - dropped,
                                results.cell("assemblies.r"))};
  if (dropped > 0) {
    lines.push_back(fmt::format("Silent or constant there, and dropped: {}.",
                                names_at_positions(cells, entry.array("dropped_cells"))));
  }
  lines.push_back(fmt::format("Top eigenvalues: {}.", join(eigenvalues)));
  lines.push_back(fmt::format("Above the Marchenko-Pastur edge, {}: {}.",
                              results.cell("assemblies.edge", "", 7),
                              results.cell("assemblies.signals")));
  lines.push_back(fmt::format(
      "Above the 5% threshold from circular shifts, {}: {} {}{}.",
      results.cell("assemblies.threshold"), count, count == 1 ? "assembly" : "assemblies",
      count > followed ? fmt::format(", of which {} are followed (raise `components`)", followed)
                       : ""));
  return {.above = std::move(lines)};
}

}  // namespace

void add_assemblies(LectureResults& results, const PooledEntry& entry) {
  const std::vector<std::string> cells = entry.array("cell_names").texts();
  const Matrix<double> weights = entry.array("weights").matrix<double>();
  const size_t active =
      cells.size() - static_cast<size_t>(results.value("assemblies.dropped_cells"));
  results.passages.push_back(task_spectrum_passage(results, entry, cells, weights.rows));
  Passage members;
  for (size_t k = 0; k < weights.rows; ++k) {
    const std::string item = std::to_string(k + 1);
    members.above.push_back(fmt::format(
        "Assembly {}, {} cells (weight): {}.", item, results.cell("assemblies.members", item),
        named_weights(cells, weights.row(k), assembly_members(weights.row(k), active))));
  }
  if (weights.rows > 0) results.passages.push_back(std::move(members));
  add_reactivations(results, cells, weights.rows);
}

}  // namespace abstrata
