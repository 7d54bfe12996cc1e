// Eigenvalues against noise, components, and projections onto them.

#include <fmt/format.h>

#include <algorithm>

#include "report/figures/families.h"

namespace abstrata {
namespace {

constexpr size_t most_projected_rows = 1000;
constexpr size_t most_coloured_labels = 10;
/// Narrower layers have so few states that their rows would hide each other.
constexpr int64_t least_projected_width = 15;

/// A density over all the eigenvalues, from `low` to `high`.
std::vector<PlotPoint> eigenvalue_histogram(const std::vector<double>& eigenvalues, double low,
                                            double high) {
  const auto count = static_cast<double>(eigenvalues.size());
  std::vector<PlotPoint> bins(static_cast<size_t>(std::clamp(2 * std::sqrt(count), 8., 50.)));
  const double width = (high - low) / static_cast<double>(bins.size());
  for (size_t i = 0; i < bins.size(); ++i) bins[i].x = low + (i + 0.5) * width;
  for (const double value : eigenvalues) {
    if (value < low || value > high) continue;
    bins[std::min(bins.size() - 1, static_cast<size_t>((value - low) / width))].y +=
        1 / (count * width);
  }
  return bins;
}

Figure components_figure(const Pool& pool, const PooledEntry& entry) {
  const InputFacts facts = input_facts(pool, entry.entry->place);
  const Matrix<double> components = entry.array("components").matrix<double>();
  const std::vector<double> prior = reals_of(entry, "prior_component");
  Figure figure = figure_about(entry, "components", "Principal components",
                               choice_note({entry}) + layer_title(entry) +
                                   ". Each is a unit vector with its largest entry positive.");
  if (facts.image_width > 0) {
    const auto add = [&](std::string title, std::span<const double> values) {
      Picture rows{Matrix<float>(values.size() / components.columns, components.columns), "Weight"};
      std::ranges::copy(values, rows.values.values.begin());
      figure.panels.push_back(
          {.title = std::move(title), .picture = image_sheet(rows, facts.image_width, 7)});
    };
    const size_t count = std::min<size_t>(components.rows, 21);
    add(fmt::format("Components 1 to {}, line by line", count),
        std::span(components.values).first(count * components.columns));
    if (!prior.empty()) add("Under the prior", prior);
    return figure;
  }
  const Axis columns{.label = entry.entry->place.layer == 0 ? "Column" : "Unit",
                     .names = facts.column_names};
  for (size_t k = 0; k < std::min<size_t>(components.rows, prior.empty() ? 4 : 3); ++k) {
    figure.panels.push_back(
        column_weights_panel(fmt::format("Component {}", k + 1), components.row(k), columns));
  }
  figure.panels.push_back(column_weights_panel("Under the prior", prior, columns));
  return figure;
}

Panel projections_panel(const PooledEntry& entry, const std::vector<int64_t>& labels,
                        const std::string& unit) {
  if (!entry.has_array("projections")) return {};
  const Matrix<float> scores = entry.array("projections").matrix<float>();
  if (scores.rows == 0) return {};
  const bool has_two = scores.rows > 1;
  Panel panel{layer_title(entry),
              {has_two ? "Component 1" + unit : "Row"},
              {(has_two ? "Component 2" : "Component 1") + unit}};
  const std::set<int64_t> kinds(labels.begin(), labels.end());
  const bool by_label = labels.size() == scores.columns && kinds.size() <= most_coloured_labels;
  for (const int64_t label : by_label ? kinds : std::set<int64_t>{0}) {
    panel.traces.push_back(
        {by_label ? fmt::format("label {}", label) : "", Mark::dots, panel.traces.size()});
  }
  const size_t count = std::min(scores.columns, most_projected_rows);
  for (size_t i = 0; i < count; ++i) {
    const size_t row = i * scores.columns / count;
    const size_t trace = by_label ? std::distance(kinds.begin(), kinds.find(labels[row])) : 0;
    panel.traces[trace].points.push_back(has_two ? PlotPoint{scores(0, row), scores(1, row)}
                                                 : PlotPoint{row + 1., scores(0, row)});
  }
  return panel;
}

}  // namespace

std::vector<Panel> eigenvalue_panels(const PooledEntry& entry, const std::string& title,
                                     bool of_covariance) {
  std::vector<double> eigenvalues = reals_of(entry, "eigenvalues");
  if (eigenvalues.empty()) return {};
  const std::string label = of_covariance ? "Eigenvalue (data's unit²)" : "Eigenvalue";
  const double edge = scalar_of(entry, entry.entry->kind + ".edge").value;
  const double threshold = scalar_of(entry, entry.entry->kind + ".threshold").value;
  const Matrix<double> curve = entry.array("marchenko_pastur").matrix<double>();
  std::vector<PlotPoint> law(curve.rows);
  for (size_t i = 0; i < law.size(); ++i) law[i] = {curve(i, 0), curve(i, 1)};
  // With more columns than rows, the rest are 0 but for rounding.
  std::ranges::replace_if(
      eigenvalues, [&](double value) { return value < 1e-6 * edge; }, -1);
  const double low = std::clamp(eigenvalues.back(), 0., law.front().x);
  const double high = std::clamp(eigenvalues.front(), edge, 2 * edge);
  // Near r = 1 the law diverges at 0, which would flatten all the rest.
  const double highest_density = 8 / (edge - law.front().x);
  std::erase_if(law, [&](const PlotPoint& point) { return point.y > highest_density; });

  const Trace at_edge{"Marchenko-Pastur edge", Mark::level, theory_style, {{NAN, edge}}};
  const std::string threshold_label = "5% threshold of noise";
  return {{title,
           {.label = label, .includes = {low, high}},
           {"Density"},
           {{"observed", Mark::bars, 0, eigenvalue_histogram(eigenvalues, low, high)},
            {"Marchenko-Pastur law", Mark::line, theory_style, law},
            {threshold_label, Mark::upright, 1, {{threshold, NAN}}}}},
          {title,
           {"Rank", eigenvalues.size() > 30 ? Axis::Kind::logarithmic : Axis::Kind::whole},
           {label, Axis::Kind::logarithmic},
           {at_edge,
            {threshold_label, Mark::level, 1, {{NAN, threshold}}},
            {"observed", eigenvalues.size() > 30 ? Mark::dots : Mark::measure, 0,
             counted_points(eigenvalues, 1)}}}};
}

void add_spectrum_figures(FigureBook& book) {
  const bool of_covariance =
      book.pool.study().texts({"spectrum", "matrix"}) == std::vector<std::string>{"covariance"};
  for (const auto& entries : entries_by_data(book.pool, "spectrum", book.series)) {
    Figure spectra = figure_about(
        entries[0], "spectrum", "Spectra",
        fmt::format(
            "{}Eigenvalues of the {} matrix. Left: their density up to twice the edge, over "
            "the law for independent columns. Right: by rank. Zeros are left out.",
            choice_note(entries), of_covariance ? "covariance" : "correlation"));
    Figure projections = figure_about(
        entries[0], "projections", "Projections",
        fmt::format("{}Up to {} evenly spaced rows, on the first components. {}",
                    choice_note(entries), most_projected_rows,
                    of_covariance ? "The columns are centred."
                                  : "The unit, SD, is each column's standard deviation."));
    projections.columns = 3;
    const InputFacts data = input_facts(book.pool, {entries[0].entry->place.data});
    for (const PooledEntry& entry : three_layers_of(entries)) {
      for (Panel& panel : eigenvalue_panels(entry, layer_title(entry), of_covariance))
        spectra.panels.push_back(std::move(panel));
    }
    std::vector<PooledEntry> wide = entries;
    std::erase_if(wide, [&](const PooledEntry& entry) {
      return entry.entry != entries[0].entry && entry.entry->place.width < least_projected_width;
    });
    for (const PooledEntry& entry : three_layers_of(wide)) {
      projections.panels.push_back(
          projections_panel(entry, data.labels, of_covariance ? " (data's unit)" : " (SD)"));
    }
    book.add(std::move(spectra));
    book.add(components_figure(book.pool, entries[0]));
    book.add(std::move(projections));
  }
}

}  // namespace abstrata
