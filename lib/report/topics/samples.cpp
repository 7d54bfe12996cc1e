// What the networks generate, beside what they were trained on.

#include "quantities/samples.h"
#include "plot/shapes.h"
#include "report/figures/data_space.h"
#include "report/topic.h"

namespace abstrata {
namespace {

Figure samples_figure(const FigureBook& book, const SeriesGroup& group) {
  Figure figure{
      "samples" + group.suffix, "Generated samples",
      "Draws from the deepest finished RBM, then one pass down. Narrow layers blur them."};
  for (const Series* series : group.members) {
    const std::vector<PooledEntry> entries = book.first_seed_entries(samples::kind, *series);
    if (entries.empty()) continue;
    const PooledEntry& entry = entries.back();
    const Matrix<uint8_t> shades = entry.matrix(samples::shades);
    figure.panels.push_back(data_space_panel(
        book.pool, entry.place(), {.label = "Probability of 1", .is_signed = false}, "Sample",
        shades.rows, shades.columns,
        [&](size_t row, size_t column) { return shades(row, column) / 255.F; }));
  }
  return figure;
}

std::vector<PlotPoint> rows_as_points(const Matrix<double>& rows) {
  std::vector<PlotPoint> points;
  for (size_t row = 0; row < rows.rows; ++row) points.push_back({rows(row, 0), rows(row, 1)});
  return points;
}

Figure resemblance_figure(const FigureBook& book, const SeriesGroup& group) {
  Figure figure{
      "resemblance" + group.suffix, "Samples beside the data",
      "Draws from the first RBM of the first finished seed. A good model's cover the data's "
      "principal components, and have the data's column means."};
  for (const Series* series : group.members) {
    const std::vector<PooledEntry> entries = book.first_seed_entries(samples::kind, *series);
    if (entries.empty() || entries.front().place().layer != 1) continue;
    const PooledEntry& entry = entries.front();
    const std::vector<double> means = entry.vector(samples::means);
    if (means.empty()) continue;
    const std::string title =
        series->name() + (entry.scalar(samples::collapsed).value == 1 ? " (collapsed)" : "");
    figure.panels.push_back(
        {title,
         {"Component 1"},
         {"Component 2"},
         {{"Data", Mark::dots, 0, rows_as_points(entry.matrix(samples::input_points))},
          {"Samples", Mark::dots, 1, rows_as_points(entry.matrix(samples::points))}}});
    figure.panels.push_back(
        {title,
         {"Column mean in the data"},
         {"In the samples"},
         {{"Samples", Mark::dots, 1, paired_points(entry.vector(samples::input_means), means)},
          {"Equal", Mark::dashes, theory_style, {{0, 0}, {1, 1}}}}});
  }
  return figure;
}

void add_samples_figures(FigureBook& book) {
  for (const auto make : {samples_figure, resemblance_figure}) {
    for (const SeriesGroup& group : data_groups(book.series)) book.add(make(book, group));
  }
}

std::optional<Warning> collapse_warning(const Scalar& scalar) {
  if (scalar.quantity != samples::collapsed.name || scalar.value != 1) return {};
  return Warning{.problem = "the model has collapsed onto a small part of its input",
                 .advice =
                     "Its samples and likelihood are poor; its states can still be analysed. "
                     "CD and PCD often do this: compare training.method = \"tempered\"."};
}

const Registered<Topic> samples_topic([] {
  return Topic{.order = 71, .figures = add_samples_figures, .warning = collapse_warning};
});

}  // namespace
}  // namespace abstrata
