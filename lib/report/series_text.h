#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "results/pool.h"
#include "results/series.h"
#include "text/passage.h"

namespace abstrata {

/// One screen, or everything.
enum class Detail { brief, all };

/// Looks up what a series has at layer 0, and collects the passages that topics make of it.
class SeriesText {
 public:
  SeriesText(const Pool& pool, const Series& series, Detail detail = Detail::all);

  const Pool& pool() const { return pool_; }
  const Series& series() const { return series_; }
  /// Whether it is for the one screen, where no cell gets more than three digits.
  bool brief() const { return detail_ == Detail::brief; }
  int digits(int wanted) const { return brief() ? std::min(wanted, 3) : wanted; }

  /// Null where there is none.
  const Average* find(const Quantity& quantity, const std::string& item = "") const;
  bool has(const Quantity& quantity, const std::string& item = "") const {
    return find(quantity, item) != nullptr;
  }

  /// As it is declared to be shown, and NaN where there is none.
  double value(const Quantity& quantity, const std::string& item = "");
  /// The same with its error and flags, and empty where there is none.
  std::string cell(const Quantity& quantity, const std::string& item = "", int wanted_digits = 4);

  /// The finished entries of one kind.
  std::vector<PooledEntry> entries(const Kind& kind) const;

  std::vector<Passage> passages;
  /// What `value` and `cell` have looked up, which the general tables then leave out.
  std::set<std::string> shown;

 private:
  const Pool& pool_;
  const Series& series_;
  Detail detail_;
  std::map<std::pair<std::string, std::string>, const Average*> averages_;
};

/// What all the topics make of a series.
SeriesText topic_tables(const Pool& pool, const Series& series, Detail detail);

/// "a, b".
std::string names_at_positions(const std::vector<std::string>& names,
                               std::span<const int64_t> positions);

/// "a (+0.60), b (-0.41)".
std::string named_weights(const std::vector<std::string>& names, std::span<const double> weights,
                          std::span<const size_t> positions);

}  // namespace abstrata
