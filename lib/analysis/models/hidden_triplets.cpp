#include "analysis/models/hidden_triplets.h"

#include <algorithm>
#include <cmath>

#include "kernels/counts/pair_counts.h"

namespace abstrata {
namespace {

constexpr size_t most_searched_rows = 4096;

class TripletSearch {
 public:
  explicit TripletSearch(const BitMatrix& rows)
      : slices_(sliced(rows)),
        rows_(static_cast<double>(rows.rows())),
        covariances_(rows.columns(), rows.columns()) {
    const Matrix<size_t> counts = pair_counts(slices_);
    for (size_t i = 0; i < counts.rows; ++i) {
      const double mean = means_.emplace_back(static_cast<double>(counts(i, i)) / rows_);
      scales_.push_back(1 / std::sqrt(mean * (1 - mean) + 1 / rows_));
      for (size_t j = 0; j < i; ++j) {
        covariances_(i, j) = static_cast<double>(counts(i, j)) / rows_ - mean * means_[j];
      }
    }
  }

  /// The strongest triplet that ends with column `k`. Its strength is 0 if there is none.
  HiddenTriplet best_ending_at(size_t k) const {
    BitSlices where_on(slices_.rows, k);
    for (size_t block = 0; block < slices_.rows; ++block) {
      for (size_t i = 0; i < k; ++i) where_on(block, i) = slices_(block, i) & slices_(block, k);
    }
    const Matrix<size_t> counts = pair_counts(where_on);
    double least = 7 / std::sqrt(rows_);  // Chance gives a few standard errors, among so many.
    HiddenTriplet best;
    for (size_t j = 1; j < k; ++j) {
      for (size_t i = 0; i < j; ++i) {
        const double product = static_cast<double>(counts(j, i)) / rows_ -
                               means_[k] * (covariances_(j, i) + means_[i] * means_[j]) -
                               means_[j] * covariances_(k, i) - means_[i] * covariances_(k, j);
        const HiddenTriplet triplet{i, j, k,
                                    std::abs(product) * scales_[i] * scales_[j] * scales_[k]};
        if (triplet.strength <= least || !is_hidden(triplet, product)) continue;
        best = triplet;
        least = triplet.strength;
      }
    }
    return best;
  }

 private:
  bool is_hidden(const HiddenTriplet& triplet, double product) const {
    const auto [i, j, k, strength] = triplet;
    const double pairs = std::abs(covariances_(j, i)) * scales_[j] * scales_[i] +
                         std::abs(covariances_(k, i)) * scales_[k] * scales_[i] +
                         std::abs(covariances_(k, j)) * scales_[k] * scales_[j];
    // Rare units have large standard scores in a few rows that chance can give.
    return strength > pairs && std::abs(product) * rows_ > 10;
  }

  BitSlices slices_;
  double rows_;
  std::vector<double> means_;
  std::vector<double> scales_;
  Matrix<double> covariances_;  // Below the diagonal.
};

}  // namespace

std::vector<HiddenTriplet> find_hidden_triplets(const BitMatrix& rows, RandomKey key,
                                                Checkpoint& checkpoint) {
  const size_t count = std::min(rows.rows(), most_searched_rows);
  const TripletSearch search(select_rows(rows, Random(key).subset(rows.rows(), count)));
  std::vector<HiddenTriplet> found;
  size_t last = 2;
  const auto tracked = checkpoint.track("hidden triplets", found, last);
  while (last < rows.columns()) {
    const HiddenTriplet best = search.best_ending_at(last++);
    if (best.strength > 0) found.push_back(best);
    checkpoint.reach();
  }
  std::ranges::stable_sort(found, std::greater(), &HiddenTriplet::strength);
  return found;
}

}  // namespace abstrata
