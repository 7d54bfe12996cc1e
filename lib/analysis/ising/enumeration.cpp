#include "analysis/ising/enumeration.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/floats/matrix_product.h"

namespace abstrata {
namespace {

struct UnitRange {
  size_t first;
  size_t count;
};

void scale_by(double factor, std::span<double> values) {
  double* const data = values.data();
#pragma omp simd
  for (size_t i = 0; i < values.size(); ++i) data[i] *= factor;
}

/// The terms within a part for each of its states, as deviations from `centres` bring them.
std::vector<double> exponents_within(const IsingModel& model, std::span<const double> centres,
                                     UnitRange part) {
  std::vector<double> exponents(size_t{1} << part.count);
  for (size_t bit = 0; bit < part.count; ++bit) {
    const size_t unit = part.first + bit;
    double field = model.terms.pairs(unit, unit);
    for (size_t other = 0; other < model.units(); ++other) {
      const bool outside = other < part.first || other >= part.first + part.count;
      if (outside) field += model.terms.pairs(unit, other) * centres[other];
    }
    for (uint64_t state = 0; state < (uint64_t{1} << bit); ++state) {
      double gain = field;
      for_each_set_bit({&state, 1},
                       [&](size_t on) { gain += model.terms.pairs(unit, part.first + on); });
      exponents[state | (uint64_t{1} << bit)] = exponents[state] + gain;
    }
  }
  return exponents;
}

/// Fills `row` with exp(fields . bits), over its largest value, and returns that value's log.
double fill_with_products(std::span<const double> fields, std::span<double> row) {
  double log_largest = 0;
  row[0] = 1;
  for (size_t bit = 0; bit < fields.size(); ++bit) {
    const double rarer = std::exp(-std::abs(fields[bit]));
    const double if_on = fields[bit] > 0 ? 1 : rarer;
    const double if_off = fields[bit] > 0 ? rarer : 1;
    const size_t half = size_t{1} << bit;
#pragma omp simd
    for (size_t state = 0; state < half; ++state) {
      row[half + state] = row[state] * if_on;
      row[state] *= if_off;
    }
    log_largest += std::max(fields[bit], 0.0);
  }
  return log_largest;
}

/// The factor that holds the terms within `part` and its couplings to `next`, over its largest
/// value. Adds to `log_scale` what the factor lacks.
Matrix<double> factor_between(const IsingModel& model, std::span<const double> centres,
                              UnitRange part, UnitRange next, double& log_scale) {
  std::vector<double> exponents = exponents_within(model, centres, part);
  Matrix<double> factor(exponents.size(), size_t{1} << next.count);
  std::vector<double> fields(next.count);
  for (size_t state = 0; state < factor.rows; ++state) {
    for (size_t j = 0; j < next.count; ++j) {
      fields[j] = 0;
      for (size_t i = 0; i < part.count; ++i) {
        const double deviation = static_cast<double>((state >> i) & 1) - centres[part.first + i];
        fields[j] += model.terms.pairs(next.first + j, part.first + i) * deviation;
      }
      exponents[state] -= fields[j] * centres[next.first + j];
    }
    exponents[state] += fill_with_products(fields, factor.row(state));
  }
  const double largest = std::ranges::max(exponents);
  for (size_t state = 0; state < factor.rows; ++state) {
    scale_by(std::exp(exponents[state] - largest), factor.row(state));
  }
  log_scale += largest;
  for (size_t i = part.first; i < part.first + part.count; ++i) {
    for (size_t j = next.first; j < next.first + next.count; ++j) {
      log_scale -= model.terms.pairs(i, j) * centres[i] * centres[j];
    }
  }
  return factor;
}

/// Multiplies each entry of `joint` by that of the transpose of `rest`, and returns their sum.
double multiply_crosswise(Matrix<double>& joint, const Matrix<double>& rest) {
  // A band of rows uses whole cache lines of `rest`. Its sides are powers of two.
  constexpr size_t most = 8;
  const size_t band = std::min(most, joint.rows);
  double total = 0;
  for (size_t top = 0; top < joint.rows; top += band) {
    std::array<double, most> row_totals{};
    for (size_t next = 0; next < joint.columns; ++next) {
#pragma GCC unroll 8
      for (size_t i = 0; i < most; ++i) {
        if (i < band) row_totals[i] += joint(top + i, next) *= rest(next, top + i);
      }
    }
    for (const double row_total : row_totals) total += row_total;
  }
  return total;
}

/// Column 0 is 1, and column 1 + b is the state's bit b.
Matrix<double> one_and_bits(size_t bits) {
  Matrix<double> table(size_t{1} << bits, bits + 1, 1);
  for (size_t state = 0; state < table.rows; ++state) {
    for (size_t bit = 0; bit < bits; ++bit) table(state, 1 + bit) = (state >> bit) & 1;
  }
  return table;
}

/// The matrix product, summed over the inner indices `through` alone.
Matrix<double> product_through(const Matrix<double>& left, std::span<const size_t> through,
                               const Matrix<double>& right) {
  Matrix<double> columns(left.rows, through.size());
  Matrix<double> rows(through.size(), right.columns);
  for (size_t k = 0; k < through.size(); ++k) {
    for (size_t i = 0; i < left.rows; ++i) columns(i, k) = left(i, through[k]);
    std::ranges::copy(right.row(through[k]), rows.row(k).begin());
  }
  return product(columns, rows);
}

size_t draw_index(std::span<const double> running_sums, Random& random) {
  const auto found = std::ranges::upper_bound(running_sums, random.uniform() * running_sums.back());
  return std::min<size_t>(found - running_sums.begin(), running_sums.size() - 1);
}

}  // namespace

Enumeration::Enumeration(const IsingModel& model, std::span<const double> centres)
    : starts_{0, model.units() / 3, 2 * model.units() / 3, model.units()} {
  for (size_t part = 0; part < 3; ++part) {
    factors_[part] = factor_between(model, centres, {starts_[part], width(part)},
                                    {starts_[(part + 1) % 3], width(part + 1)}, log_z_);
  }
  const std::vector<double>& by_count = model.terms.counts;
  const double largest = by_count.empty() ? 0 : std::ranges::max(by_count);
  for (const double term : by_count) count_factors_.push_back(std::exp(term - largest));
  log_z_ += largest;
  double total = 0;
  for (size_t part = 0; part < 3; ++part) {
    const Matrix<double> rest = !by_count.empty()
                                    ? sums_by_count(part)
                                    : product(factors_[(part + 1) % 3], factors_[(part + 2) % 3]);
    joints_[part] = factors_[part];
    total = multiply_crosswise(joints_[part], rest);
    scale_by(1 / total, joints_[part].values);
  }
  scale_by(1 / total, count_shares_);
  log_z_ = total > 1e-280 ? log_z_ + std::log(total) : INFINITY;
}

Matrix<double> Enumeration::sums_by_count(size_t part) {
  const Matrix<double>& left = factors_[(part + 1) % 3];
  const Matrix<double>& right = factors_[(part + 2) % 3];
  std::vector<size_t> ones(std::max({left.rows, right.rows, right.columns}));
  for (size_t state = 0; state < ones.size(); ++state) ones[state] = std::popcount(state);
  Matrix<double> sums(left.rows, right.columns);
  count_shares_.assign(count_factors_.size(), 0);
  for (size_t in_third = 0; in_third <= width(part + 2); ++in_third) {
    std::vector<size_t> states;
    for (size_t z = 0; z < right.rows; ++z) {
      if (ones[z] == in_third) states.push_back(z);
    }
    const Matrix<double> some = product_through(left, states, right);
    for (size_t y = 0; y < sums.rows; ++y) {
      for (size_t x = 0; x < sums.columns; ++x) {
        const size_t count = ones[x] + ones[y] + in_third;
        const double weight = some(y, x) * count_factors_[count];
        sums(y, x) += weight;
        if (part == 2) count_shares_[count] += weight * factors_[part](x, y);
      }
    }
  }
  return sums;
}

ByFeature Enumeration::moments() const {
  Moments moments(starts_[3], starts_[3]);
  for (size_t part = 0; part < 3; ++part) {
    const size_t next = starts_[(part + 1) % 3];
    const Matrix<double> sums = product(joints_[part], one_and_bits(width(part + 1)));
    for (uint64_t state = 0; state < sums.rows; ++state) {
      for_each_set_bit({&state, 1}, [&](size_t bit) {
        const std::span<double> row = moments.row(starts_[part] + bit);
        for_each_set_bit({&state, 1}, [&](size_t j) { row[starts_[part] + j] += sums(state, 0); });
        for (size_t j = 1; j < sums.columns; ++j) row[next + j - 1] += sums(state, j);
      });
    }
    for (size_t i = starts_[part]; i < starts_[part + 1]; ++i) {
      for (size_t j = next; j < next + width(part + 1); ++j) moments(j, i) = moments(i, j);
    }
  }
  return {std::move(moments), count_shares_};
}

BitMatrix Enumeration::draw(size_t rows, Random& random) const {
  std::vector<double> of_pair(joints_[0].values.size());
  std::partial_sum(joints_[0].values.begin(), joints_[0].values.end(), of_pair.begin());
  std::vector<double> of_third(factors_[2].rows);
  Matrix<double> by_first(factors_[2].columns, factors_[2].rows);
  for (size_t z = 0; z < by_first.columns; ++z) {
    for (size_t x = 0; x < by_first.rows; ++x) by_first(x, z) = factors_[2](z, x);
  }
  BitMatrix states(rows, starts_[3]);
  for (uint64_t& word : states.words()) {
    const size_t pair = draw_index(of_pair, random);
    const size_t x = pair / joints_[0].columns;
    const size_t y = pair % joints_[0].columns;
    double sum = 0;
    for (size_t z = 0; z < of_third.size(); ++z) {
      const double of_count =
          count_factors_.empty() ? 1 : count_factors_[std::popcount(pair) + std::popcount(z)];
      of_third[z] = sum += factors_[1](y, z) * by_first(x, z) * of_count;
    }
    word = x | (y << starts_[1]) | (draw_index(of_third, random) << starts_[2]);
  }
  return states;
}

}  // namespace abstrata
