// Cell assemblies: how they were found, their cells, and their reactivation over time.

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/assemblies/reactivation.h"
#include "core/text.h"
#include "quantities/assemblies.h"
#include "report/figures/eigenvalue_panels.h"
#include "report/topic.h"
#include "text/escaping.h"
#include "text/wording.h"

namespace abstrata {
namespace {

constexpr size_t most_plotted_assemblies = 4;
constexpr size_t most_plotted_bins = 600;

std::string epoch_of(const PooledEntry& entry) {
  return entry.entry->group.substr(entry.entry->group.rfind('/') + 1);
}

/// An epoch or a pair of epochs, with what is tested in it.
struct EpochColumn {
  std::string name;
  Quantity estimate;
  Quantity p_value;
};

std::vector<EpochColumn> tested_epochs(const SeriesText& text) {
  std::vector<EpochColumn> columns;
  for (const PooledEntry& entry : text.entries(reactivation::kind)) {
    const std::string name = epoch_of(entry);
    if (name == "task") continue;
    columns.push_back({name, reactivation::excess.in(name), reactivation::p_value.in(name)});
  }
  for (const PooledEntry& entry : text.entries(epoch_change::kind)) {
    const std::string name = epoch_of(entry);
    columns.push_back({name, epoch_change::difference.in(name), epoch_change::p_value.in(name)});
  }
  return columns;
}

/// Results of the first method have neither this share nor calibrated tests.
bool allows_for_population(const SeriesText& text) {
  return text.has(assemblies::population_share);
}

Passage tests_passage(SeriesText& text, size_t count) {
  const std::vector<EpochColumn> columns = tested_epochs(text);
  if (columns.empty()) return {};
  Table table{{{"assembly"}}};
  for (const EpochColumn& column : columns)
    table.rows[0].insert(table.rows[0].end(), {column.name, "p"});
  for (size_t k = 0; k < count; ++k) {
    const std::string item = std::to_string(k + 1);
    std::vector<std::string>& row = table.rows.emplace_back(1, item);
    for (const EpochColumn& column : columns) {
      row.insert(row.end(), {text.cell(column.estimate, item), text.cell(column.p_value, item, 2)});
    }
  }
  return {{"Reactivation beyond what the population's state explains. Each p stands alone: for an "
           "epoch it tests whether there is any, and for a pair whether they differ."},
          std::move(table)};
}

Passage epochs_passage(SeriesText& text, const std::vector<std::string>& cells, size_t count) {
  Passage passage{
      .table = {{{"assembly", "epoch", "bins", "population", "excess", "Peyrache's", "(v.s)^2"}},
                2}};
  for (size_t k = 0; k < count; ++k) {
    for (const PooledEntry& pooled : text.entries(reactivation::kind)) {
      const std::string epoch = epoch_of(pooled);
      const std::string item = std::to_string(k + 1);
      passage.table.rows.push_back({item, epoch, text.cell(reactivation::bins.in(epoch)),
                                    text.cell(reactivation::population_share.in(epoch), "", 2),
                                    text.cell(reactivation::excess.in(epoch), item),
                                    text.cell(reactivation::mean.in(epoch), item),
                                    text.cell(reactivation::raw_mean.in(epoch), item)});
      if (k > 0 || text.value(reactivation::dropped_cells.in(epoch)) == 0 || epoch == "task")
        continue;
      passage.below.push_back(
          fmt::format("Silent or constant in {}, and counted as 0 there: {}.", epoch,
                      names_at_positions(cells, pooled.vector(reactivation::dropped_positions))));
    }
  }
  return passage;
}

/// "a (+0.60), b (-0.41)" for the cells that `is_listed` takes, the heaviest first.
std::string heavy_cells(const std::vector<std::string>& cells, std::span<const double> weights,
                        const auto& is_listed) {
  std::vector<size_t> listed;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    if (is_listed(cell)) listed.push_back(cell);
  }
  std::ranges::stable_sort(listed, std::greater{}, [&](size_t i) { return std::abs(weights[i]); });
  return named_weights(cells, weights, listed);
}

/// The lecture's analysis: the components of the correlations as they are.
Passage plain_components_passage(SeriesText& text, const PooledEntry& entry,
                                 const std::vector<std::string>& cells) {
  const double varying = static_cast<double>(cells.size()) - text.value(assemblies::dropped_cells);
  const auto signals = static_cast<size_t>(text.value(assemblies::eigen.signals));
  std::vector lines{fmt::format(
      "Plain components of {} bins of {} cells, r = {}: {} above the Marchenko-Pastur edge, {}.",
      text.cell(assemblies::bins), varying, text.cell(assemblies::eigen.r), signals,
      text.cell(assemblies::eigen.edge, "", 7))};
  const Matrix<double> components = entry.matrix(assemblies::eigen.components);
  for (size_t k = 0; k < std::min(std::max<size_t>(signals, 1), components.rows); ++k) {
    const auto is_heavy = [&](size_t i) { return std::pow(components(k, i), 2) * varying > 0.999; };
    lines.push_back(fmt::format("Component {}, eigenvalue {}: {}.", k + 1,
                                text.cell(assemblies::eigen.eigenvalue, std::to_string(k + 1), 7),
                                heavy_cells(cells, components.row(k), is_heavy)));
  }
  return {.above = std::move(lines)};
}

/// How the assemblies were counted, of which `followed` are stored.
std::string counting_line(SeriesText& text, const PooledEntry& entry, size_t followed) {
  const auto count = static_cast<size_t>(text.value(assemblies::count));
  std::vector<std::string> tops;
  for (const double value : entry.vector(assemblies::own_eigenvalues)) {
    if (tops.size() < std::min<size_t>(count, 6) + 1) tops.push_back(fmt::format("{:.4g}", value));
  }
  return fmt::format(
      "The population's state explains {:.1f}% of the variance. Without it the top eigenvalues are "
      "{}, and the 5% threshold {:.4g}: {} {}{}.",
      100 * text.value(assemblies::population_share), join(tops),
      text.value(assemblies::eigen.threshold), count, count == 1 ? "assembly" : "assemblies",
      count > followed ? fmt::format(", of which {} are followed (raise `components`)", followed)
                       : "");
}

void add_assembly_tables(SeriesText& text) {
  if (!text.has(assemblies::count)) return;
  const PooledEntry entry = text.entries(assemblies::kind).at(0);
  const std::vector<std::string> cells = entry.vector(assemblies::cell_names);
  const Matrix<double> weights = entry.matrix(assemblies::weights);
  const Matrix<uint8_t> is_member = entry.matrix(assemblies::is_member);
  std::vector<std::string> lines;
  if (allows_for_population(text)) lines.push_back(counting_line(text, entry, weights.rows));
  if (text.value(assemblies::dropped_cells) > 0) {
    lines.push_back(
        fmt::format("Silent or constant in the task, and dropped: {}.",
                    names_at_positions(cells, entry.vector(assemblies::dropped_positions))));
  }
  for (size_t k = 0; k < weights.rows; ++k) {
    const std::string item = std::to_string(k + 1);
    lines.push_back(fmt::format(
        "Assembly {}, {} cells (weight): {}.", item, text.cell(assemblies::members, item),
        heavy_cells(cells, weights.row(k), [&](size_t cell) { return is_member(k, cell) != 0; })));
  }
  text.passages.push_back({.above = std::move(lines)});
  if (weights.rows > 0 && allows_for_population(text)) {
    if (Passage tests = tests_passage(text, weights.rows); !tests.above.empty())
      text.passages.push_back(std::move(tests));
  }
  if (text.brief()) return;
  if (weights.rows > 0) text.passages.push_back(epochs_passage(text, cells, weights.rows));
  text.passages.push_back(plain_components_passage(text, entry, cells));
}

std::string assemblies_answer(SeriesText& text) {
  if (!text.has(assemblies::count)) return "";
  if (!allows_for_population(text)) {
    return "These assemblies and their p-values do not allow for states that all cells share. Run "
           "the study again to compute them anew.";
  }
  const double count = text.value(assemblies::count);
  const char* const than = "together more than chance and the population's state allow";
  if (count == 0) return fmt::format("In the task, no group of cells fires {}.", than);
  return fmt::format("In the task, {} of cells {} {}.",
                     count == 1 ? "1 assembly" : fmt::format("{} assemblies", count),
                     count == 1 ? "fires" : "fire", than);
}

/// The assemblies of a recording share its cells and its sleep, so each recording counts once.
std::vector<Passage> compare_recordings(const Pool& pool, std::span<const Series> all) {
  Table table{{{"recording", "assemblies"}}};
  std::vector<std::vector<double>> means(2);  // Of each recording that has one, by column.
  for (const Series& series : all) {
    if (series.find(assemblies::population_share) == nullptr) continue;
    SeriesText text(pool, series);
    table.rows.push_back({series.data, text.cell(assemblies::count)});
    for (const EpochColumn& epoch : tested_epochs(text)) {
      std::vector<double> values;
      while (const Average* one = text.find(epoch.estimate, std::to_string(values.size() + 1))) {
        values.push_back(one->estimate.value);
      }
      if (values.empty()) continue;
      std::vector<std::string>& headings = table.rows[0];
      const auto column = static_cast<size_t>(
          std::find(headings.begin() + 2, headings.end(), epoch.name) - headings.begin());
      if (column == headings.size()) headings.push_back(epoch.name);
      means.resize(headings.size());
      means[column].push_back(mean_with_error(values).value);
      table.rows.back().resize(headings.size());
      table.rows.back()[column] = fmt::format("{:.3g}", means[column].back());
    }
  }
  if (table.rows.size() < 3) return {};
  std::vector<std::string> overall{"mean", ""};
  std::vector<std::string> p_values{"p", ""};
  for (const std::vector<double>& values : std::span(means).subspan(2)) {
    const Excess mean{mean_with_error(values), static_cast<double>(values.size() - 1)};
    const bool varies = mean.mean.error > 0;
    overall.push_back(varies ? format_estimate(mean.mean, 3) : "");
    p_values.push_back(varies ? fmt::format("{:.2g}", two_sided_p_value_of(mean)) : "");
  }
  if (means.size() > 2) table.rows.insert(table.rows.end(), {overall, p_values});
  for (std::vector<std::string>& row : table.rows) row.resize(means.size());
  return {{{"Across recordings: the mean reactivation of each one's assemblies, beyond the "
            "population's state, and a two-sided t-test over the recordings that have any."},
           std::move(table)}};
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
      Eigenvalues tested = assemblies::eigen;
      const bool has_own = entry.has_array(assemblies::own_eigenvalues.name);
      if (has_own) tested.eigenvalues = assemblies::own_eigenvalues;
      Figure spectrum = figure_about(
          entry, "assembly-spectrum", "The cells' spectrum in the task",
          fmt::format("Eigenvalues of the correlation matrix{}. There is an assembly for each one "
                      "above the threshold.",
                      has_own ? ", without the population's state" : ""));
      spectrum.panels = eigenvalue_panels(entry, tested, "Task", false);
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
               .comparison = compare_recordings,
               .figures = add_assembly_figures,
               .exports = add_assembly_exports};
});

}  // namespace
}  // namespace abstrata
