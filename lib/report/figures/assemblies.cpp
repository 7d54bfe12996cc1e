// Cell assemblies: how they were found, their cells, and their reactivation over time.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "report/escaping.h"
#include "report/figures/families.h"
#include "report/figures/scale.h"

namespace abstrata {
namespace {

constexpr size_t most_plotted_assemblies = 4;
constexpr size_t most_plotted_bins = 600;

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
                           size_t assemblies) {
  Figure figure = figure_about(
      found, "reactivation", "Reactivation over time",
      fmt::format("Peyrache's form, which is 0 on average for independent cells. An epoch of over "
                  "{0} bins is cut into {0} stretches, and the highest bin of each is drawn. The "
                  "means are over all bins.",
                  most_plotted_bins));
  figure.columns = std::clamp<size_t>(epochs.size(), 1, 3);
  std::ranges::sort(epochs, {},
                    [](const PooledEntry& one) { return reals_of(one, "times").at(0); });
  for (size_t k = 0; k < assemblies; ++k) {
    const size_t first = figure.panels.size();
    std::vector<double> heights;
    for (const PooledEntry& epoch : epochs) {
      const Matrix<float> strengths = epoch.array("reactivation").matrix<float>();
      const std::string& group = epoch.entry->group;
      const std::string name = group.substr(group.rfind('/') + 1);
      const double mean =
          std::accumulate(strengths.row(k).begin(), strengths.row(k).end(), 0.) / strengths.columns;
      figure.panels.push_back(
          {fmt::format("Assembly {}, {}: mean {:.2g}", k + 1, displayable(name, 14), mean),
           {"Time (s)"},
           {"Reactivation (z²)"},
           {{"", Mark::spikes, 0,
             reactivation_peaks(reals_of(epoch, "times"), strengths.row(k))}}});
      for (const double height : heights_in(figure.panels.back())) heights.push_back(height);
    }
    for (Panel& panel : std::span(figure.panels).subspan(first)) panel.y.includes = heights;
  }
  return figure;
}

}  // namespace

void add_assembly_figures(FigureBook& book) {
  for (const Series& series : book.series) {
    for (const PooledEntry& entry : first_seed_entries(book.pool, "assemblies", series)) {
      Figure spectrum = figure_about(
          entry, "assembly-spectrum", "The cells' spectrum in the task",
          "Eigenvalues of the correlation matrix. Those above the threshold from circular shifts "
          "are the assemblies.");
      spectrum.panels = eigenvalue_panels(entry, "Task", false);
      book.add(std::move(spectrum));

      const Matrix<double> weights = entry.array("weights").matrix<double>();
      const size_t shown = std::min(weights.rows, most_plotted_assemblies);
      Figure cells = figure_about(entry, "assemblies", "Cell assemblies",
                                  fmt::format("The cells' weights in the first {} of {}.", shown,
                                              scalar_of(entry, "assemblies.count").value));
      for (size_t k = 0; k < shown; ++k) {
        cells.panels.push_back(
            column_weights_panel(fmt::format("Assembly {}", k + 1), weights.row(k),
                                 {.label = "Cell", .names = entry.array("cell_names").texts()}));
      }
      book.add(std::move(cells));
      book.add(
          reactivation_figure(entry, first_seed_entries(book.pool, "reactivation", series), shown));
    }
  }
}

}  // namespace abstrata
