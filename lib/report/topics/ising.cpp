// The pairwise model against depth, as in the paper's Fig. 2, and single fits.

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <set>

#include "quantities/ising.h"
#include "report/figures/depth_plots.h"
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

Panel triplets_panel(const PooledEntry& entry, const ModelMeasures& names, std::string title) {
  const std::vector<double> observed = entry.vector(names.triplets_data);
  if (observed.empty()) return {};
  const auto [low, high] = std::ranges::minmax(observed);
  return {std::move(title),
          {"Triplet correlation, observed"},
          {"Triplet correlation, model"},
          {{"", Mark::dots, 0,
            paired_points(observed, entry.vector(names.triplets_model), most_plotted_triplets)},
           {"equality", Mark::dashes, theory_style, {{low, low}, {high, high}}}}};
}

Figure couplings_figure(const Pool& pool, const std::vector<PooledEntry>& entries) {
  Figure figure =
      figure_about(entries[0], "ising-couplings", "Ising couplings",
                   choice_note(entries) + "A positive coupling favours equal values of two units.");
  figure.columns = 3;
  for (const PooledEntry& entry : three_layers_of(entries))
    figure.panels.push_back(couplings_panel(pool, entry, layer_title(entry, ising::model.entropy)));
  return figure;
}

void add_check_panels(const std::vector<PooledEntry>& entries, const ModelMeasures& names,
                      Figure& figure) {
  for (const PooledEntry& entry : three_layers_of(entries)) {
    const std::string title = layer_title(entry, names.entropy);
    figure.panels.push_back(triplets_panel(entry, names, title));
    figure.panels.push_back(counts_panel(title, "Active units", entry.vector(names.active_data),
                                         entry.vector(names.active_model)));
  }
}

Figure ising_checks_figure(const std::vector<PooledEntry>& entries) {
  Figure figure = figure_about(
      entries[0], "ising-checks", "Checks of the Ising model",
      fmt::format("{}Two things that the fit was not given: the connected correlations of up to {} "
                  "triplets, and the number of active units.",
                  choice_note(entries), most_plotted_triplets));
  add_check_panels(entries, ising::model, figure);
  return figure;
}

std::vector<PooledEntry> entries_beside(const Pool& pool, const PooledEntry& entry,
                                        const Kind& kind) {
  std::vector<PooledEntry> found = pool.finished(kind, entry.place().data, entry.place().variant);
  std::erase_if(found, [&](const PooledEntry& other) { return other.place() != entry.place(); });
  return found;
}

std::set<Flag> flags_of(const Scalar& scalar) {
  return scalar.flag == Flag::none ? std::set<Flag>{} : std::set{scalar.flag};
}

Trace model_heat_trace(const PooledEntry& entry, const ModelMeasures& names, size_t style) {
  constexpr double hottest_shown = 2.5;
  const std::vector<double> temperatures = entry.vector(names.temperatures);
  const std::vector<double> heat = entry.vector(names.heat);
  const std::vector<double> errors = entry.vector(names.heat_errors);
  const auto units = static_cast<double>(entry.place().width);
  Trace trace{names.model, Mark::measure, style};
  for (size_t i = temperatures.size(); i-- > 0 && temperatures[i] <= hottest_shown;) {
    trace.points.push_back({temperatures[i], heat[i] / units, errors[i] / units,
                            flags_of(entry.scalar(names.heat_peak))});
  }
  return trace;
}

Figure ising_heat_figure(const Pool& pool, const std::vector<PooledEntry>& entries) {
  Figure figure =
      figure_about(entries[0], "ising-heat", "Heat capacity",
                   choice_note(entries) +
                       "The fitted model has temperature 1. A peak near it is no proof of a "
                       "critical point: any input that the units share can make one.");
  for (const PooledEntry& entry : three_layers_of(entries)) {
    std::vector traces{model_heat_trace(entry, ising::model, 0)};
    for (const PooledEntry& other : entries_beside(pool, entry, k_pairwise::kind)) {
      traces.push_back(model_heat_trace(other, k_pairwise::model, 1));
    }
    figure.panels.push_back({layer_title(entry),
                             {"Temperature"},
                             {.label = "Heat capacity / unit", .includes = {0}},
                             traces});
  }
  return figure;
}

Figure k_pairwise_figure(const std::vector<PooledEntry>& entries) {
  Figure figure = figure_about(
      entries[0], "k-pairwise", "Checks of the K-pairwise model",
      choice_note(entries) + "It was given the number of active units, but not the triplets.");
  add_check_panels(entries, k_pairwise::model, figure);
  return figure;
}

/// Of the first layer that has sets.
Figure ising_sizes_figure(const Pool& pool, const PooledEntry& first) {
  Figure figure = figure_about(first, "ising-sizes", "Pairwise models of random sets of units",
                               layer_title(first) + ". Bars are standard errors over the sets.");
  std::map<size_t, PooledEntry> by_size;
  for (const PooledEntry& entry : entries_beside(pool, first, ising_sizes::kind)) {
    by_size.emplace(entry.matrix(ising_sizes::units).columns, entry);
  }
  const auto against_size = [&](const Quantity& quantity, std::string title, std::string label,
                                bool per_unit) {
    Trace trace;
    for (const auto& [size, entry] : by_size) {
      const Scalar found = entry.scalar(quantity);
      const double divisor = per_unit ? static_cast<double>(size) : 1;
      trace.points.push_back({static_cast<double>(size), found.value / divisor,
                              found.error / divisor, flags_of(found)});
    }
    figure.panels.push_back(
        {std::move(title), {"Units in a set", Axis::Kind::whole}, {std::move(label)}, {trace}});
  };
  against_size(ising_sizes::entropy, "Entropy", "Bits / unit", true);
  against_size(ising_sizes::gain, "Saved over independent units", "Bits / unit", true);
  against_size(ising_sizes::activity_error, "Error in the number of active units",
               "Total variation", false);
  against_size(ising_sizes::heat_peak, "Greatest heat capacity", "Heat capacity / unit", true);
  return figure;
}

void add_ising_figures(FigureBook& book) {
  add_depth_figure(book, ising_distance_figure);
  for (const auto& entries : book.entries_by_data(ising::kind)) {
    book.add(couplings_figure(book.pool, entries));
    book.add(ising_checks_figure(entries));
    book.add(ising_heat_figure(book.pool, entries));
  }
  for (const auto& entries : book.entries_by_data(k_pairwise::kind))
    book.add(k_pairwise_figure(entries));
  for (const auto& entries : book.entries_by_data(ising_sizes::kind)) {
    book.add(ising_sizes_figure(book.pool, entries[0]));
  }
}

std::string pairwise_answer(SeriesText& text) {
  const Average* excess = text.find(ising::excess);
  if (excess == nullptr) return "";
  if (excess->flags.contains(Flag::unconverged))
    return "The fit of the pairwise model did not converge.";
  const std::string beyond_pairs = fmt::format(
      "misses triplet correlations by {}, where sampling alone gives {}.",
      text.cell(ising::model.triplet_error, "", 2), text.cell(ising::model.triplet_noise, "", 2));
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

std::string ising_answer(SeriesText& text) {
  std::string answer = pairwise_answer(text);
  const auto is_unflagged = [&](const Quantity& quantity) {
    return text.has(quantity) && text.find(quantity)->flags.empty();
  };
  if (is_unflagged(ising::coupled) && text.find(ising::coupled)->width > 1) {
    answer += fmt::format(
        " {:.1f}% of pairs are coupled by over three standard errors, where chance gives 0.3%.",
        100 * text.value(ising::coupled));
  }
  if (is_unflagged(k_pairwise::model.held_out) && is_unflagged(ising::model.held_out)) {
    answer += fmt::format(
        " Held-out rows cost {:.3g} bits a unit under the K-pairwise model, and {:.3g} under the "
        "pairwise one.",
        text.value(k_pairwise::model.held_out), text.value(ising::model.held_out));
  }
  return answer;
}

void add_ising_exports(Exports& exports) {
  exports.add(ising::fields_01, ising::fields_pm, ising::couplings_01, ising::couplings_pm,
              ising::coupling_errors_pm);
}

const Registered<Topic> ising_topic([] {
  return Topic{.order = 30,
               .answer = ising_answer,
               .figures = add_ising_figures,
               .exports = add_ising_exports};
});

}  // namespace
}  // namespace abstrata
