// Eigenvalues against noise, components, and projections onto them.

#include <fmt/format.h>
#include <algorithm>
#include <numeric>

#include "quantities/spectrum.h"
#include "report/figures/eigenvalue_panels.h"
#include "report/topic.h"
#include "text/wording.h"

namespace abstrata {
namespace {

constexpr size_t most_projected_rows = 1000;
constexpr size_t most_coloured_labels = 10;
/// Narrower layers have so few states that their rows would hide each other.
constexpr int64_t least_projected_width = 15;

std::string heaviest_columns(const std::vector<std::string>& names, std::span<const double> weights,
                             size_t most) {
  std::vector<size_t> order(weights.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::erase_if(order, [&](size_t i) { return weights[i] == 0; });
  std::ranges::stable_sort(order, std::greater{}, [&](size_t i) { return std::abs(weights[i]); });
  return named_weights(names, weights, std::span(order).first(std::min(most, order.size())));
}

/// The data's own names, or else numbers from 1.
std::vector<std::string> data_column_names(const Pool& pool, const Place& place) {
  std::vector<std::string> names = input_facts(pool, place).column_names;
  while (std::ssize(names) < place.width) names.push_back(std::to_string(names.size() + 1));
  return names;
}

std::string constant_columns_note(const std::vector<std::string>& names,
                                  std::span<const int64_t> positions) {
  constexpr size_t most_named = 100;
  const size_t count = positions.size();
  return "Constant columns, left out: " +
         (count <= most_named ? names_at_positions(names, positions) + "."
                              : fmt::format("{}, which the array constant_columns lists.", count));
}

Passage components_passage(SeriesText& text, const PooledEntry& entry,
                           const std::vector<std::string>& names) {
  const Matrix<double> components = entry.matrix(spectrum::eigen.components);
  const bool tested = text.has(spectrum::significant);
  const double real =
      text.find(tested ? spectrum::significant : spectrum::eigen.signals)->estimate.value;
  Table table{{{"component", "eigenvalue", "strength", "overlap", "heaviest columns"}}};
  // A few components of the noise show how far the others stand out.
  for (size_t k = 0; k < components.rows && k < real + 3; ++k) {
    const std::string item = std::to_string(k + 1);
    table.rows.push_back(
        {item, text.cell(spectrum::eigen.eigenvalue, item, 7), text.cell(spectrum::strength, item),
         text.cell(spectrum::overlap, item),
         k < real ? heaviest_columns(names, components.row(k), 3) : "(not told from noise)"});
  }
  std::vector notes{fmt::format(
      "{} above the {}{}", counted(static_cast<size_t>(real), "component"),
      tested ? "threshold that noise crosses in 5% of draws" : "edge, which noise often crosses",
      real > components.rows
          ? fmt::format("; the first {} are stored (spectrum.components).", components.rows)
          : ".")};
  if (text.has(spectrum::prior_variance)) {
    const std::vector<double> component = entry.vector(spectrum::prior_component);
    notes.push_back(fmt::format("Heaviest columns under the prior: {}.",
                                heaviest_columns(names, component, 10)));
  }
  return {.table = std::move(table), .below = std::move(notes)};
}

void add_spectrum_tables(SeriesText& text) {
  for (const PooledEntry& entry : text.entries(spectrum::kind)) {
    const std::vector<std::string> names = data_column_names(text.pool(), entry.place());
    const std::vector<int64_t> constant = entry.vector(spectrum::constant_positions);
    if (!constant.empty())
      text.passages.push_back({.above = {constant_columns_note(names, constant)}});
    if (text.has(spectrum::top)) text.passages.push_back(components_passage(text, entry, names));
  }
}

std::string spectrum_answer(SeriesText& text) {
  if (!text.has(spectrum::eigen.signals)) return "";
  if (!text.has(spectrum::top)) return "No column varies, so there is no component.";
  const bool tested = text.has(spectrum::significant);
  const auto count =
      static_cast<size_t>(text.value(tested ? spectrum::significant : spectrum::eigen.signals));
  return fmt::format(
      "{} {} {}: the top eigenvalue is {}, and {} {}.",
      count == 0 ? "No component" : counted(count, "component"), count > 1 ? "stand" : "stands",
      tested ? "out from noise" : "above the Marchenko-Pastur edge", text.cell(spectrum::top),
      tested ? "in 5% of draws noise passes" : "the edge, which noise often crosses, is",
      text.cell(tested ? spectrum::eigen.threshold : spectrum::eigen.edge));
}

Figure components_figure(const Pool& pool, const PooledEntry& entry) {
  const InputFacts facts = input_facts(pool, entry.place());
  const Matrix<double> components = entry.matrix(spectrum::eigen.components);
  const std::vector<double> prior = entry.vector(spectrum::prior_component);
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
  const Axis columns{.label = entry.place().layer == 0 ? "Column" : "Unit",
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
  const Matrix<float> scores = entry.matrix(spectrum::projections);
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

void add_spectrum_figures(FigureBook& book) {
  const bool of_covariance =
      book.pool.study().texts({"spectrum", "matrix"}) == std::vector<std::string>{"covariance"};
  for (const auto& entries : book.entries_by_data(spectrum::kind)) {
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
    const InputFacts data = input_facts(book.pool, {entries[0].place().data});
    for (const PooledEntry& entry : three_layers_of(entries)) {
      for (Panel& panel :
           eigenvalue_panels(entry, spectrum::eigen, layer_title(entry), of_covariance))
        spectra.panels.push_back(std::move(panel));
    }
    std::vector<PooledEntry> wide = entries;
    std::erase_if(wide, [&](const PooledEntry& entry) {
      return entry.entry != entries[0].entry && entry.place().width < least_projected_width;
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

const Registered<Topic> spectrum_topic([] {
  return Topic{.order = 80,
               .answer = spectrum_answer,
               .tables = add_spectrum_tables,
               .figures = add_spectrum_figures};
});

}  // namespace
}  // namespace abstrata
