#include "analysis/content/labels.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>

#include "analysis/content/probe.h"
#include "statistics/autocorrelation.h"
#include "statistics/held_out.h"

namespace abstrata {
namespace {

/// Equal values get the same number, from 0 up.
std::vector<size_t> numbered_values(size_t count, const auto& value_at) {
  std::map<decltype(value_at(0)), size_t> numbers;
  std::vector<size_t> numbered(count);
  for (size_t i = 0; i < count; ++i)
    numbered[i] = numbers.try_emplace(value_at(i), numbers.size()).first->second;
  return numbered;
}

/// Predicts a label from those that the same state had in the fitted rows, with the probe as the
/// prior. So it finds what no linear map can, wherever states recur.
class LabelPredictor {
 public:
  LabelPredictor(const BitMatrix& states, std::vector<size_t> classes, std::span<const size_t> rows,
                 RandomKey key, Checkpoint& checkpoint)
      : states_(states),
        classes_(std::move(classes)),
        state_of_(numbered_values(states.rows(),
                                  [&](size_t row) {
                                    return std::string_view(
                                        reinterpret_cast<const char*>(states.row(row).data()),
                                        states.row(row).size_bytes());
                                  })),
        state_counts_(states.rows()),
        shares_(std::ranges::max(classes_) + 1),
        probe_(fit_probe(states, classes_, shares_.size(), rows, key, checkpoint)) {
    // Half a row for each label keeps one that was never seen from costing infinitely much.
    const double row_share = 1 / (rows.size() + 0.5 * shares_.size());
    std::ranges::fill(shares_, row_share / 2);
    for (const size_t row : rows) {
      shares_[classes_[row]] += row_share;
      ++state_counts_[state_of_[row]];
      ++pair_counts_[{state_of_[row], classes_[row]}];
    }
  }

  bool probe_is_right(size_t row) const { return is_top(probe_.scores(states_.row(row)), row); }
  bool is_commonest(size_t row) const { return is_top(shares_, row); }
  double blind_bits(size_t row) const { return -std::log2(shares_[classes_[row]]); }

  /// The cost of the row's label, for each way to trust the probe and the counts.
  std::vector<double> bits(size_t row) const {
    const std::vector<float> scores = probe_.scores(states_.row(row));
    const auto seen = pair_counts_.find({state_of_[row], classes_[row]});
    const double same = seen == pair_counts_.end() ? 0 : seen->second;
    std::vector<double> costs{blind_bits(row)};
    for (const float sharpness : {0.25F, 0.5F, 0.75F, 1.0F, 1.25F}) {
      std::vector<float> probabilities = scores;
      to_probabilities(probabilities, sharpness);
      const double prior = std::lerp(probabilities[classes_[row]], shares_[classes_[row]], 1e-4);
      for (const double prior_rows : {1.0, 4.0, 16.0, 64.0, 1e9}) {
        costs.push_back(
            -std::log2((same + prior_rows * prior) / (state_counts_[state_of_[row]] + prior_rows)));
      }
    }
    return costs;
  }

 private:
  bool is_top(const auto& by_class, size_t row) const {
    return std::ranges::max_element(by_class) == by_class.begin() + classes_[row];
  }

  const BitMatrix& states_;
  std::vector<size_t> classes_;
  std::vector<size_t> state_of_;
  std::vector<size_t> state_counts_;
  std::map<std::pair<size_t, size_t>, size_t> pair_counts_;  // By state and class.
  std::vector<double> shares_;
  LinearProbe probe_;
};

}  // namespace

LabelKnowledge measure_labels(const BitMatrix& states, std::span<const int64_t> labels,
                              bool recording, RandomKey key, Checkpoint& checkpoint) {
  const RowSplit outer = split_rows(states.rows(), recording, key.with("held out"));
  RowSplit inner = split_rows(outer.fitted.size(), recording, key.with("tuning"));
  for (auto* rows : {&inner.fitted, &inner.held_out}) {
    for (size_t& row : *rows) row = outer.fitted[row];
  }
  const LabelPredictor predictor(
      states, numbered_values(labels.size(), [&](size_t row) { return labels[row]; }), inner.fitted,
      key, checkpoint);
  std::vector<double> totals(predictor.bits(0).size());
  for (const size_t row : inner.held_out) {
    std::ranges::transform(totals, predictor.bits(row), totals.begin(), std::plus());
    checkpoint.reach();
  }
  const size_t best = std::ranges::min_element(totals) - totals.begin();

  const auto held_out_mean = [&](const auto& of_row) {
    std::vector<double> values(outer.held_out.size());
    std::ranges::transform(outer.held_out, values.begin(), of_row);
    return mean_of_rows(std::move(values), recording);
  };
  return {held_out_mean([&](size_t row) { return predictor.probe_is_right(row); }),
          held_out_mean([&](size_t row) { return predictor.is_commonest(row); }),
          held_out_mean([&](size_t row) { return predictor.blind_bits(row); }),
          held_out_mean(
              [&](size_t row) { return predictor.blind_bits(row) - predictor.bits(row)[best]; })};
}

}  // namespace abstrata
