#pragma once

#include <string>
#include <vector>

#include "plot/shapes.h"
#include "results/pool.h"
#include "results/series.h"

namespace abstrata {

/// Series few enough to tell apart in one figure.
struct SeriesGroup {
  std::vector<const Series*> members;
  std::string suffix;  ///< For the names of its figures: "" for the first group, then "_2", ...
};

/// One group if all fit, else one or more for each variant, the plain one first.
std::vector<SeriesGroup> group_series(std::vector<const Series*> all);

/// The series of data sets and of their networks or stacks, without retrained ones and controls.
std::vector<SeriesGroup> data_groups(const std::vector<Series>& all);

/// What topics draw from, and the list that they add to.
struct FigureBook {
  const Pool& pool;
  const Measurements& measurements;
  std::vector<Series> series = average_over_seeds(measurements);
  std::vector<Figure> figures;

  /// A figure or a panel with nothing to show is left out.
  void add(Figure figure) { add_figure(figures, std::move(figure)); }

  /// The finished entries of one kind by layer: the data's own, and those of the first seed with
  /// any.
  std::vector<PooledEntry> first_seed_entries(const Kind& kind, const Series& one) const;
  /// The same for each data set that has any, in its first variant that does.
  std::vector<std::vector<PooledEntry>> entries_by_data(const Kind& kind) const;
};

/// The first, the middle and the last.
std::vector<PooledEntry> three_layers_of(const std::vector<PooledEntry>& entries);

/// "Seed 1. " or "Variant pcd, seed 1. ", or nothing where no seed matters.
std::string choice_note(const std::vector<PooledEntry>& entries);

/// "Layer 3, 120 units" or "Data, 784 columns".
std::string layer_title(const PooledEntry& entry);
/// The same, and " (unconverged)" or the like if `quantity` is flagged.
std::string layer_title(const PooledEntry& entry, const Quantity& quantity);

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

}  // namespace abstrata
