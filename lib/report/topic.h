#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/registry.h"
#include "report/export.h"
#include "report/figures/figure_book.h"
#include "report/series_text.h"
#include "report/warnings.h"

namespace abstrata {

/// What the summary, the page and the export say about one kind of result. Each file in topics/
/// registers one, and may leave out any part: quantities are in the general tables regardless.
struct Topic {
  int order = 0;  ///< Its place among the topics.

  /// For a series without layers: the sentences that answer the question. Empty if it has no
  /// results there.
  std::string (*answer)(SeriesText&) = nullptr;
  /// Adds the passages that need a layout of their own.
  void (*tables)(SeriesText&) = nullptr;
  /// Passages that span series, such as a table of all recordings. Often none.
  std::vector<Passage> (*comparison)(const Pool&, std::span<const Series>) = nullptr;
  void (*figures)(FigureBook&) = nullptr;
  void (*exports)(Exports&) = nullptr;
  /// The problem and the advice, if a value of any quantity calls for them.
  std::optional<Warning> (*warning)(const Scalar&) = nullptr;
};

inline const std::vector<Topic>& all_topics() {
  static const std::vector<Topic> topics = Registered<Topic>::all(&Topic::order);
  return topics;
}

}  // namespace abstrata
