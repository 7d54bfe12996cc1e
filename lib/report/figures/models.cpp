// The fitted HFM and Ising model of single layers, against the layers themselves.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "report/figures/families.h"

namespace abstrata {
namespace {

constexpr size_t most_pictured_units = 120;
constexpr size_t most_plotted_triplets = 1000;

/// " (unconverged)", or nothing.
std::string flag_suffix(const PooledEntry& entry, const std::string& quantity) {
  const Flag flag = scalar_of(entry, quantity).flag;
  return flag == Flag::none ? "" : fmt::format(" ({})", flag_name(flag));
}

/// Shares by count on a logarithmic axis, without the part of the model far below all the data.
Panel counts_panel(std::string title, std::string counted, const std::vector<double>& observed,
                   std::vector<double> model) {
  double least = 1;
  for (const double share : observed) least = share > 0 ? std::min(least, share) : least;
  std::ranges::replace_if(
      model, [&](double share) { return share < least / 100; }, 0);
  return {std::move(title),
          {std::move(counted), Axis::Kind::whole},
          {"Share of rows", Axis::Kind::logarithmic},
          {{"fitted model", Mark::line, theory_style, counted_points(model, 0)},
           {"observed", observed.size() > 40 ? Mark::dots : Mark::measure, 0,
            counted_points(observed, 0)}}};
}

Figure hfm_fit_figure(const std::vector<PooledEntry>& entries) {
  Figure figure = figure_about(
      entries[0], "hfm-fit", "The HFM's fit",
      choice_note(entries) +
          "Left: rows by level, the position of their last feature, against the fit at k = 0. "
          "Right: the divergence with k free features.");
  for (const PooledEntry& entry : three_layers_of(entries)) {
    const std::vector<int64_t> counts = entry.array("level_counts").vector<int64_t>();
    const double rows = std::accumulate(counts.begin(), counts.end(), 0.);
    std::vector<double> shares(counts.begin(), counts.end());
    for (double& share : shares) share /= rows;
    std::vector<double> kl = reals_of(entry, "kl_by_k");
    for (double& bits : kl) bits /= static_cast<double>(kl.size());
    figure.panels.push_back(
        counts_panel(layer_title(entry), "Level", shares, reals_of(entry, "level_probabilities")));
    figure.panels.push_back({layer_title(entry) + flag_suffix(entry, "hfm.kl"),
                             {"Free features k", Axis::Kind::whole},
                             {"KL from the HFM (bits / unit)"},
                             {{"fitted model", Mark::line, theory_style, counted_points(kl, 0)}}});
  }
  return figure;
}

Panel couplings_panel(const Pool& pool, const PooledEntry& entry, std::string title) {
  const Matrix<double> couplings = entry.array("couplings_pm").matrix<double>();
  const size_t units = std::min(couplings.rows, most_pictured_units);
  Picture picture{Matrix<float>(units, units), "Coupling J of ±1 spins"};
  for (size_t i = 0; i < units; ++i)
    std::copy_n(couplings.row(i).begin(), units, picture.values.row(i).begin());
  const Place& place = entry.entry->place;
  const Axis axis{std::string(place.layer == 0 ? "Column" : "Unit") +
                      (units < couplings.rows ? fmt::format(" (first {})", units) : ""),
                  Axis::Kind::whole,
                  {},
                  input_facts(pool, place).column_names};
  return {std::move(title), axis, axis, {}, picture};
}

Panel triplets_panel(const PooledEntry& entry, std::string title) {
  const std::vector<double> observed = reals_of(entry, "triplets_data");
  if (observed.empty()) return {};
  const auto [low, high] = std::ranges::minmax(observed);
  return {std::move(title),
          {"Triplet correlation, observed"},
          {"Triplet correlation, model"},
          {{"", Mark::dots, 0,
            paired_points(observed, reals_of(entry, "triplets_model"), most_plotted_triplets)},
           {"equality", Mark::dashes, theory_style, {{low, low}, {high, high}}}}};
}

std::string ising_title(const PooledEntry& entry) {
  return layer_title(entry) + flag_suffix(entry, "ising.entropy");
}

Figure couplings_figure(const Pool& pool, const std::vector<PooledEntry>& entries) {
  Figure figure =
      figure_about(entries[0], "ising-couplings", "Ising couplings",
                   choice_note(entries) + "A positive coupling favours equal values of two units.");
  figure.columns = 3;
  for (const PooledEntry& entry : three_layers_of(entries))
    figure.panels.push_back(couplings_panel(pool, entry, ising_title(entry)));
  return figure;
}

Figure ising_checks_figure(const std::vector<PooledEntry>& entries) {
  Figure figure = figure_about(
      entries[0], "ising-checks", "Checks of the Ising model",
      fmt::format("{}Two things that the fit was not given: the connected correlations of up to {} "
                  "triplets, and the number of active units.",
                  choice_note(entries), most_plotted_triplets));
  for (const PooledEntry& entry : three_layers_of(entries)) {
    figure.panels.push_back(triplets_panel(entry, ising_title(entry)));
    figure.panels.push_back(counts_panel(ising_title(entry), "Active units",
                                         reals_of(entry, "active_data"),
                                         reals_of(entry, "active_model")));
  }
  return figure;
}

}  // namespace

void add_model_figures(FigureBook& book) {
  for (const auto& entries : entries_by_data(book.pool, "hfm", book.series))
    book.add(hfm_fit_figure(entries));
  for (const auto& entries : entries_by_data(book.pool, "ising", book.series)) {
    book.add(couplings_figure(book.pool, entries));
    book.add(ising_checks_figure(entries));
  }
}

}  // namespace abstrata
