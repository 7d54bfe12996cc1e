// The pairwise model against depth, as in the paper's Fig. 2, and single fits.

#include <fmt/format.h>
#include <algorithm>

#include "quantities/ising.h"
#include "report/depth_plots.h"
#include "report/topic.h"

namespace abstrata {
namespace {

constexpr size_t most_pictured_units = 120;
constexpr size_t most_plotted_triplets = 1000;

Figure ising_distance_figure(const DepthPlots& plots) {
  const std::string kl = "KL from the fit (bits / unit)";
  Panel layers = plots.panel("Layers", kl, ising::kl);
  Panel floor = plots.panel("Floor: rows drawn from the fit", kl, ising::kl_floor);
  share_heights({&layers, &floor});
  return plots.figure(
      "ising-distance", "Distance from the pairwise Ising model (the paper's Fig. 2)",
      "The divergence of each layer from its best pairwise model, and what lack of samples alone "
      "would give. Claim 3 is judged on their difference, which says nothing where a layer is "
      "undersampled.",
      {layers, floor,
       with_level(plots.panel("Layers less the floor", "Excess KL (bits / unit)", ising::excess),
                  0),
       plots.panel("Cross-check: subsets of 10 units", "KL of a subset (bits)", ising::subset_kl)});
}

Panel couplings_panel(const Pool& pool, const PooledEntry& entry, std::string title) {
  const Matrix<double> couplings = entry.matrix(ising::couplings_pm);
  const size_t units = std::min(couplings.rows, most_pictured_units);
  Picture picture{Matrix<float>(units, units), "Coupling J of ±1 spins"};
  for (size_t i = 0; i < units; ++i)
    std::copy_n(couplings.row(i).begin(), units, picture.values.row(i).begin());
  const Place& place = entry.place();
  const Axis axis{std::string(place.layer == 0 ? "Column" : "Unit") +
                      (units < couplings.rows ? fmt::format(" (first {})", units) : ""),
                  Axis::Kind::whole,
                  {},
                  input_facts(pool, place).column_names};
  return {std::move(title), axis, axis, {}, picture};
}

Panel triplets_panel(const PooledEntry& entry, std::string title) {
  const std::vector<double> observed = entry.vector(ising::triplets_data);
  if (observed.empty()) return {};
  const auto [low, high] = std::ranges::minmax(observed);
  return {std::move(title),
          {"Triplet correlation, observed"},
          {"Triplet correlation, model"},
          {{"", Mark::dots, 0,
            paired_points(observed, entry.vector(ising::triplets_model), most_plotted_triplets)},
           {"equality", Mark::dashes, theory_style, {{low, low}, {high, high}}}}};
}

Figure couplings_figure(const Pool& pool, const std::vector<PooledEntry>& entries) {
  Figure figure =
      figure_about(entries[0], "ising-couplings", "Ising couplings",
                   choice_note(entries) + "A positive coupling favours equal values of two units.");
  figure.columns = 3;
  for (const PooledEntry& entry : three_layers_of(entries))
    figure.panels.push_back(couplings_panel(pool, entry, layer_title(entry, ising::entropy)));
  return figure;
}

Figure ising_checks_figure(const std::vector<PooledEntry>& entries) {
  Figure figure = figure_about(
      entries[0], "ising-checks", "Checks of the Ising model",
      fmt::format("{}Two things that the fit was not given: the connected correlations of up to {} "
                  "triplets, and the number of active units.",
                  choice_note(entries), most_plotted_triplets));
  for (const PooledEntry& entry : three_layers_of(entries)) {
    figure.panels.push_back(triplets_panel(entry, layer_title(entry, ising::entropy)));
    figure.panels.push_back(counts_panel(layer_title(entry, ising::entropy), "Active units",
                                         entry.vector(ising::active_data),
                                         entry.vector(ising::active_model)));
  }
  return figure;
}

void add_ising_figures(FigureBook& book) {
  add_depth_figure(book, ising_distance_figure);
  for (const auto& entries : book.entries_by_data(ising::kind)) {
    book.add(couplings_figure(book.pool, entries));
    book.add(ising_checks_figure(entries));
  }
}

std::string ising_answer(SeriesText& text) {
  const Average* excess = text.find(ising::excess);
  if (excess == nullptr) return "";
  if (excess->flags.contains(Flag::unconverged))
    return "The fit of the pairwise model did not converge.";
  const std::string beyond_pairs =
      fmt::format("misses triplet correlations by {}, where sampling alone gives {}.",
                  text.cell(ising::triplet_error, "", 2), text.cell(ising::triplet_noise, "", 2));
  if (excess->flags.contains(Flag::undersampled)) {
    return "The rows are too few for a distance to say whether they are pairwise. The best "
           "pairwise model " +
           beyond_pairs;
  }
  const std::string answer = fmt::format(
      "The rows lie {} bits a unit further from the best pairwise model than rows drawn from it "
      "do.",
      text.cell(ising::excess));
  return excess->width < 3 ? answer : answer + " It " + beyond_pairs;
}

void add_ising_exports(Exports& exports) {
  exports.add(ising::fields_01, ising::fields_pm, ising::couplings_01, ising::couplings_pm);
}

const Registered<Topic> ising_topic([] {
  return Topic{.order = 30,
               .answer = ising_answer,
               .figures = add_ising_figures,
               .exports = add_ising_exports};
});

}  // namespace
}  // namespace abstrata
