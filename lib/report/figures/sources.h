#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/figures/figure.h"
#include "report/pool.h"
#include "report/series.h"

/// What families of figures share: choosing results, and turning them into traces and pictures.
namespace abstrata {

/// Series few enough to tell apart in one figure.
struct SeriesGroup {
  std::vector<const Series*> members;
  std::string suffix;  ///< For the names of its figures: "" for the first group, then "_2", ...
};

/// One group if all fit, else one or more for each variant, the plain one first.
std::vector<SeriesGroup> group_series(std::vector<const Series*> all);

/// The series of data sets and of their networks or stacks, without retrained ones.
std::vector<SeriesGroup> data_groups(const std::vector<Series>& all);

/// The finished entries of one kind by layer: the data's own, and those of the first seed with any.
std::vector<PooledEntry> first_seed_entries(const Pool& pool, const std::string& kind,
                                            const Series& series);

/// The same for each data set that has any, in its first variant that does.
std::vector<std::vector<PooledEntry>> entries_by_data(const Pool& pool, const std::string& kind,
                                                      const std::vector<Series>& all);

/// The first, the middle and the last.
std::vector<PooledEntry> three_layers_of(const std::vector<PooledEntry>& entries);

/// "Seed 1. " or "Variant pcd, seed 1. ", or nothing where no seed matters.
std::string choice_note(const std::vector<PooledEntry>& entries);

/// "Layer 3, 120 units" or "Data, 784 columns".
std::string layer_title(const PooledEntry& entry);

/// A figure about one data set, to which panels are still to be added.
Figure figure_about(const PooledEntry& entry, const std::string& family, const std::string& title,
                    std::string caption);

/// Of the matrix that was read for a place. Trained layers have none of these.
struct InputFacts {
  size_t image_width = 0;
  std::vector<std::string> column_names;
  std::vector<int64_t> labels;
};
InputFacts input_facts(const Pool& pool, const Place& place);

/// Its value is NaN if the entry has no such quantity.
Scalar scalar_of(const PooledEntry& entry, const std::string& quantity);

/// An array of doubles, or nothing if the entry has none of that name.
std::vector<double> reals_of(const PooledEntry& entry, const std::string& name);

/// `heights` at `first`, `first` + 1, ...
std::vector<PlotPoint> counted_points(std::span<const double> heights, double first);

/// Every point if they are at most `most`, else that many at even steps.
std::vector<PlotPoint> paired_points(std::span<const double> x, std::span<const double> y,
                                     size_t most = SIZE_MAX);

/// Each row as an image, `across` to a line.
Picture image_sheet(const Picture& rows, size_t image_width, size_t across);

/// Bars by column, under the columns' names if they have any.
Panel column_weights_panel(std::string title, std::span<const double> weights, Axis columns);

}  // namespace abstrata
