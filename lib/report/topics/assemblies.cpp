// Cell assemblies: how they were found, their cells, and their reactivation over time.

#include <fmt/format.h>
#include <algorithm>
#include <numeric>

#include "analysis/assemblies/assemblies.h"
#include "core/text.h"
#include "quantities/assemblies.h"
#include "report/eigenvalue_panels.h"
#include "report/topic.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

constexpr size_t most_plotted_assemblies = 4;
constexpr size_t most_plotted_bins = 600;

std::string epoch_of(const PooledEntry& entry) {
  return entry.entry->group.substr(entry.entry->group.rfind('/') + 1);
}

void add_reactivations(SeriesText& text, const std::vector<std::string>& cells, size_t count) {
  Table table{{{"assembly", "epoch", "bins", "reactivation", "p", "(v.s)^2"}}, 2};
  std::vector<std::string> notes;
  const std::vector<PooledEntry> epochs = text.entries(reactivation::kind);
  for (size_t k = 0; k < std::max<size_t>(count, 1); ++k) {
    for (const PooledEntry& pooled : epochs) {
      const std::string epoch = epoch_of(pooled);
      const auto cell = [&](const Quantity& quantity) {
        return text.cell(quantity.in(epoch), std::to_string(k + 1));
      };
      table.rows.push_back({std::to_string(k + 1), epoch, text.cell(reactivation::bins.in(epoch)),
                            cell(reactivation::mean), cell(reactivation::p_value),
                            cell(reactivation::raw_mean)});
      if (k > 0 || text.value(reactivation::dropped_cells.in(epoch)) == 0 || epoch == "task")
        continue;
      notes.push_back(
          fmt::format("Silent or constant in {}, and counted as 0 there: {}.", epoch,
                      names_at_positions(cells, pooled.vector(reactivation::dropped_positions))));
    }
  }
  if (count == 0 || epochs.empty()) return;
  notes.emplace_back(
      "p: the share of circular shifts that reactivate as much, for each row on its own. Any "
      "lasting correlation makes it small, so compare the epochs for what the task added.");
  text.passages.push_back({.table = std::move(table), .below = std::move(notes)});
}

/// How the assemblies were found, of which `followed` are stored.
Passage task_spectrum_passage(SeriesText& text, const PooledEntry& entry,
                              const std::vector<std::string>& cells, size_t followed) {
  const auto dropped = static_cast<size_t>(text.value(assemblies::dropped_cells));
  const auto count = static_cast<size_t>(text.value(assemblies::count));
  std::vector<std::string> eigenvalues;
  while (eigenvalues.size() < count + 3 &&
         text.has(assemblies::eigen.eigenvalue, std::to_string(eigenvalues.size() + 1))) {
    eigenvalues.push_back(
        text.cell(assemblies::eigen.eigenvalue, std::to_string(eigenvalues.size() + 1), 7));
  }
  std::vector lines{fmt::format("In the task: {} bins of {} cells, r = {}.",
                                text.cell(assemblies::bins), cells.size() - dropped,
                                text.cell(assemblies::eigen.r))};
  if (dropped > 0) {
    lines.push_back(
        fmt::format("Silent or constant there, and dropped: {}.",
                    names_at_positions(cells, entry.vector(assemblies::dropped_positions))));
  }
  lines.push_back(fmt::format("Top eigenvalues: {}.", join(eigenvalues)));
  lines.push_back(fmt::format("Above the Marchenko-Pastur edge, {}: {}.",
                              text.cell(assemblies::eigen.edge, "", 7),
                              text.cell(assemblies::eigen.signals)));
  lines.push_back(fmt::format(
      "Above the 5% threshold from circular shifts, {}: {} {}{}.",
      text.cell(assemblies::eigen.threshold), count, count == 1 ? "assembly" : "assemblies",
      count > followed ? fmt::format(", of which {} are followed (raise `components`)", followed)
                       : ""));
  return {.above = std::move(lines)};
}

void add_assembly_tables(SeriesText& text) {
  if (!text.has(assemblies::count)) return;
  const PooledEntry entry = text.entries(assemblies::kind).at(0);
  const std::vector<std::string> cells = entry.vector(assemblies::cell_names);
  const Matrix<double> weights = entry.matrix(assemblies::weights);
  const size_t active = cells.size() - static_cast<size_t>(text.value(assemblies::dropped_cells));
  text.passages.push_back(task_spectrum_passage(text, entry, cells, weights.rows));
  Passage members;
  for (size_t k = 0; k < weights.rows; ++k) {
    const std::string item = std::to_string(k + 1);
    members.above.push_back(fmt::format(
        "Assembly {}, {} cells (weight): {}.", item, text.cell(assemblies::members, item),
        named_weights(cells, weights.row(k), assembly_members(weights.row(k), active))));
  }
  if (weights.rows > 0) text.passages.push_back(std::move(members));
  add_reactivations(text, cells, weights.rows);
}

std::string assemblies_answer(SeriesText& text) {
  if (!text.has(assemblies::count)) return "";
  const double count = text.value(assemblies::count);
  if (count == 0) return "In the task, no group of cells fires together more than chance allows.";
  return fmt::format("In the task, {} of cells {} together more than chance allows.",
                     count == 1 ? "1 assembly" : fmt::format("{} assemblies", count),
                     count == 1 ? "fires" : "fire");
}

/// The highest bin of each stretch: reactivation lies in brief peaks, which thinning would lose.
std::vector<PlotPoint> reactivation_peaks(const std::vector<double>& times,
                                          std::span<const float> strengths) {
  std::vector<PlotPoint> peaks(std::min(times.size(), most_plotted_bins));
  for (size_t i = 0; i < peaks.size(); ++i) {
    const auto peak = std::max_element(strengths.begin() + i * times.size() / peaks.size(),
                                       strengths.begin() + (i + 1) * times.size() / peaks.size());
    peaks[i] = {times[peak - strengths.begin()], *peak};
  }
  return peaks;
}

Figure reactivation_figure(const PooledEntry& found, std::vector<PooledEntry> epochs,
                           size_t count) {
  Figure figure = figure_about(
      found, "reactivation", "Reactivation over time",
      fmt::format("Peyrache's form, which is 0 on average for independent cells. An epoch of over "
                  "{0} bins is cut into {0} stretches, and the highest bin of each is drawn. The "
                  "means are over all bins.",
                  most_plotted_bins));
  figure.columns = std::clamp<size_t>(epochs.size(), 1, 3);
  std::ranges::sort(epochs, {},
                    [](const PooledEntry& one) { return one.vector(reactivation::times).at(0); });
  for (size_t k = 0; k < count; ++k) {
    const size_t first = figure.panels.size();
    for (const PooledEntry& epoch : epochs) {
      const Matrix<float> strengths = epoch.matrix(reactivation::strength);
      const double mean =
          std::accumulate(strengths.row(k).begin(), strengths.row(k).end(), 0.) / strengths.columns;
      figure.panels.push_back(
          {fmt::format("Assembly {}, {}: mean {:.2g}", k + 1, displayable(epoch_of(epoch), 14),
                       mean),
           {"Time (s)"},
           {"Reactivation (z²)"},
           {{"", Mark::spikes, 0,
             reactivation_peaks(epoch.vector(reactivation::times), strengths.row(k))}}});
    }
    std::vector<Panel*> line;
    for (Panel& panel : std::span(figure.panels).subspan(first)) line.push_back(&panel);
    share_heights(line);
  }
  return figure;
}

void add_assembly_figures(FigureBook& book) {
  for (const Series& series : book.series) {
    for (const PooledEntry& entry : book.first_seed_entries(assemblies::kind, series)) {
      Figure spectrum = figure_about(
          entry, "assembly-spectrum", "The cells' spectrum in the task",
          "Eigenvalues of the correlation matrix. Those above the threshold from circular shifts "
          "are the assemblies.");
      spectrum.panels = eigenvalue_panels(entry, assemblies::eigen, "Task", false);
      book.add(std::move(spectrum));

      const Matrix<double> weights = entry.matrix(assemblies::weights);
      const size_t shown = std::min(weights.rows, most_plotted_assemblies);
      Figure cells = figure_about(entry, "assemblies", "Cell assemblies",
                                  fmt::format("The cells' weights in the first {} of {}.", shown,
                                              entry.scalar(assemblies::count).value));
      for (size_t k = 0; k < shown; ++k) {
        cells.panels.push_back(
            column_weights_panel(fmt::format("Assembly {}", k + 1), weights.row(k),
                                 {.label = "Cell", .names = entry.vector(assemblies::cell_names)}));
      }
      book.add(std::move(cells));
      book.add(
          reactivation_figure(entry, book.first_seed_entries(reactivation::kind, series), shown));
    }
  }
}

void add_assembly_exports(Exports& exports) { exports.add(assemblies::weights); }

const Registered<Topic> assemblies_topic([] {
  return Topic{.order = 100,
               .answer = assemblies_answer,
               .tables = add_assembly_tables,
               .figures = add_assembly_figures,
               .exports = add_assembly_exports};
});

}  // namespace
}  // namespace abstrata
