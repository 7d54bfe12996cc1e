#include "kernels/dense.h"

#include <type_traits>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dense.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace abstrata::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

// A sum is kept as 8 partial sums, whatever the vectors that hold them. Memory limits these loops,
// so they do not fuse multiplications, and give the same bits on CPUs that cannot.
constexpr size_t group = 8;
constexpr hn::CappedTag<double, group> doubles;
constexpr size_t lanes = hn::MaxLanes(doubles);
constexpr size_t parts = group / lanes;
using Vector = hn::Vec<decltype(doubles)>;

HWY_INLINE Vector load(const double* values) { return hn::LoadU(doubles, values); }

class PartialSums {
 public:
  HWY_INLINE PartialSums() {
    HWY_UNROLL(4)
    for (Vector& sum : sums_) sum = hn::Zero(doubles);
  }
  HWY_INLINE void add(size_t part, Vector terms) { sums_[part] = hn::Add(sums_[part], terms); }
  HWY_INLINE double total() const {
    HWY_ALIGN double s[group];
    HWY_UNROLL(4)
    for (size_t part = 0; part < parts; ++part) hn::Store(sums_[part], doubles, s + part * lanes);
    return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
  }

 private:
  Vector sums_[parts];
};

/// Adds to `y` what row `i` of the lower triangle, and the column that mirrors it, make of `x`.
/// A row that is not const is first updated by `v` and `w`.
template <class Entry>
HWY_INLINE void multiply_row(Entry* row, size_t i, const double* v, const double* w,
                             const double* x, double* y) {
  constexpr bool update = !std::is_const_v<Entry>;
  const double v_i = update ? v[i] : 0;
  const double w_i = update ? w[i] : 0;
  const double x_i = x[i];
  PartialSums sums;
  size_t j = 0;
  while (j + group <= i) {
    HWY_UNROLL(4)
    for (size_t part = 0; part < parts; ++part, j += lanes) {
      Vector entries = load(row + j);
      if constexpr (update) {
        entries = hn::Sub(entries, hn::Add(hn::Mul(hn::Set(doubles, v_i), load(w + j)),
                                           hn::Mul(hn::Set(doubles, w_i), load(v + j))));
        hn::StoreU(entries, doubles, row + j);
      }
      sums.add(part, hn::Mul(entries, load(x + j)));
      hn::StoreU(hn::Add(load(y + j), hn::Mul(entries, hn::Set(doubles, x_i))), doubles, y + j);
    }
  }
  double rest = 0;
  for (; j <= i; ++j) {
    if constexpr (update) row[j] -= v_i * w[j] + w_i * v[j];
    rest += row[j] * x[j];
    if (j < i) y[j] += row[j] * x_i;
  }
  y[i] = sums.total() + rest;
}

}  // namespace

double dot_product(const double* left, const double* right, size_t size) {
  PartialSums sums;
  size_t i = 0;
  while (i + group <= size) {
    HWY_UNROLL(4)
    for (size_t part = 0; part < parts; ++part, i += lanes) {
      sums.add(part, hn::Mul(load(left + i), load(right + i)));
    }
  }
  double rest = 0;
  for (; i < size; ++i) rest += left[i] * right[i];
  return sums.total() + rest;
}

void add_multiple(double factor, const double* terms, double* sum, size_t size) {
  size_t i = 0;
  for (; i + lanes <= size; i += lanes) {
    const Vector multiple = hn::Mul(hn::Set(doubles, factor), load(terms + i));
    hn::StoreU(hn::Add(load(sum + i), multiple), doubles, sum + i);
  }
  for (; i < size; ++i) sum[i] += factor * terms[i];
}

void multiply_symmetric(const Matrix<double>& matrix, size_t size, const double* x, double* y) {
  for (size_t i = 0; i < size; ++i) multiply_row(&matrix(i, 0), i, nullptr, nullptr, x, y);
}

void update_and_multiply_symmetric(Matrix<double>& matrix, size_t size, const double* v,
                                   const double* w, const double* x, double* y) {
  for (size_t i = 0; i < size; ++i) multiply_row(&matrix(i, 0), i, v, w, x, y);
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(dot_product);
HWY_EXPORT(add_multiple);
HWY_EXPORT(multiply_symmetric);
HWY_EXPORT(update_and_multiply_symmetric);

double dot_product(std::span<const double> left, std::span<const double> right) {
  return ABSTRATA_DISPATCH(dot_product)(left.data(), right.data(), left.size());
}

void add_multiple(double factor, std::span<const double> terms, std::span<double> sum) {
  ABSTRATA_DISPATCH(add_multiple)(factor, terms.data(), sum.data(), sum.size());
}

void multiply_symmetric(const Matrix<double>& matrix, std::span<const double> vector,
                        std::span<double> product) {
  ABSTRATA_DISPATCH(multiply_symmetric)(matrix, vector.size(), vector.data(), product.data());
}

void update_and_multiply_symmetric(Matrix<double>& matrix, std::span<const double> v,
                                   std::span<const double> w, std::span<const double> vector,
                                   std::span<double> product) {
  const auto kernel = ABSTRATA_DISPATCH(update_and_multiply_symmetric);
  kernel(matrix, vector.size(), v.data(), w.data(), vector.data(), product.data());
}

}  // namespace abstrata
#endif
