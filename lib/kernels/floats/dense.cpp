#include "kernels/floats/dense.h"

#include <algorithm>
#include <type_traits>

#include "kernels/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/floats/dense.cpp"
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

// Rows go through the loops below `Height` at a time, and share the loads of what they meet.
constexpr size_t rows_together = 4;

template <size_t Height>
HWY_INLINE void dot_rows(const double* rows, size_t stride, const double* x, size_t size,
                         double* products) {
  PartialSums sums[Height];
  size_t i = 0;
  while (i + group <= size) {
    HWY_UNROLL(4)
    for (size_t part = 0; part < parts; ++part, i += lanes) {
      const Vector common = load(x + i);
      HWY_UNROLL(4)
      for (size_t k = 0; k < Height; ++k)
        sums[k].add(part, hn::Mul(load(rows + k * stride + i), common));
    }
  }
  HWY_UNROLL(4)
  for (size_t k = 0; k < Height; ++k) {
    double rest = 0;
    for (size_t j = i; j < size; ++j) rest += rows[k * stride + j] * x[j];
    products[k] = sums[k].total() + rest;
  }
}

template <size_t Height>
HWY_INLINE void add_scaled_rows(const double* HWY_RESTRICT factors, const double* rows,
                                size_t stride, double* sum, size_t size) {
  size_t i = 0;
  for (; i + lanes <= size; i += lanes) {
    Vector total = load(sum + i);
    HWY_UNROLL(4)
    for (size_t k = 0; k < Height; ++k) {
      total = hn::Add(total, hn::Mul(hn::Set(doubles, factors[k]), load(rows + k * stride + i)));
    }
    hn::StoreU(total, doubles, sum + i);
  }
  for (; i < size; ++i) {
    HWY_UNROLL(4)
    for (size_t k = 0; k < Height; ++k) sum[i] += factors[k] * rows[k * stride + i];
  }
}

/// Adds to `y` what the rows from `top` of the lower triangle, and the columns that mirror them,
/// make of `x`. Rows that are not const are first updated by `v` and `w`.
template <size_t Height, class Entry>
HWY_INLINE void multiply_triangle_rows(Entry* rows, size_t stride, size_t top,
                                       const double* HWY_RESTRICT v, const double* HWY_RESTRICT w,
                                       const double* x, double* y) {
  constexpr bool update = !std::is_const_v<Entry>;
  PartialSums sums[Height];
  double own[Height];
  std::copy_n(x + top, Height, own);
  size_t j = 0;
  while (j + group <= top) {
    HWY_UNROLL(4)
    for (size_t part = 0; part < parts; ++part, j += lanes) {
      const Vector common = load(x + j);
      Vector mirrored = load(y + j);
      HWY_UNROLL(4)
      for (size_t k = 0; k < Height; ++k) {
        Vector entries = load(rows + k * stride + j);
        if constexpr (update) {
          entries = hn::Sub(entries, hn::Add(hn::Mul(hn::Set(doubles, v[top + k]), load(w + j)),
                                             hn::Mul(hn::Set(doubles, w[top + k]), load(v + j))));
          hn::StoreU(entries, doubles, rows + k * stride + j);
        }
        sums[k].add(part, hn::Mul(entries, common));
        mirrored = hn::Add(mirrored, hn::Mul(entries, hn::Set(doubles, own[k])));
      }
      hn::StoreU(mirrored, doubles, y + j);
    }
  }
  HWY_UNROLL(4)
  for (size_t k = 0; k < Height; ++k) {
    Entry* const row = rows + k * stride;
    const size_t i = top + k;
    double rest = 0;
    for (size_t column = j; column <= i; ++column) {
      if constexpr (update) row[column] -= v[i] * w[column] + w[i] * v[column];
      rest += row[column] * x[column];
      if (column < i) y[column] += row[column] * own[k];
    }
    y[i] = sums[k].total() + rest;
  }
}

template <class Entry>
HWY_INLINE void multiply_triangle(Entry* rows, size_t stride, size_t size, const double* v,
                                  const double* w, const double* x, double* y) {
  size_t i = 0;
  for (; i + rows_together <= size; i += rows_together) {
    multiply_triangle_rows<rows_together>(rows + i * stride, stride, i, v, w, x, y);
  }
  for (; i < size; ++i) multiply_triangle_rows<1>(rows + i * stride, stride, i, v, w, x, y);
}

}  // namespace

void multiply_rows(const double* rows, size_t stride, size_t count, const double* x, size_t size,
                   double* products) {
  size_t k = 0;
  for (; k + rows_together <= count; k += rows_together) {
    dot_rows<rows_together>(rows + k * stride, stride, x, size, products + k);
  }
  for (; k < count; ++k) dot_rows<1>(rows + k * stride, stride, x, size, products + k);
}

void add_rows(const double* factors, const double* rows, size_t stride, size_t count, double* sum,
              size_t size) {
  size_t k = 0;
  for (; k + rows_together <= count; k += rows_together) {
    add_scaled_rows<rows_together>(factors + k, rows + k * stride, stride, sum, size);
  }
  for (; k < count; ++k) add_scaled_rows<1>(factors + k, rows + k * stride, stride, sum, size);
}

void multiply_symmetric(const Matrix<double>& matrix, size_t size, const double* x, double* y) {
  multiply_triangle(matrix.values.data(), matrix.columns, size, nullptr, nullptr, x, y);
}

void update_and_multiply_symmetric(Matrix<double>& matrix, size_t size, const double* v,
                                   const double* w, const double* x, double* y) {
  multiply_triangle(matrix.values.data(), matrix.columns, size, v, w, x, y);
}

}  // namespace abstrata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abstrata {

HWY_EXPORT(multiply_rows);
HWY_EXPORT(add_rows);
HWY_EXPORT(multiply_symmetric);
HWY_EXPORT(update_and_multiply_symmetric);

double dot_product(std::span<const double> left, std::span<const double> right) {
  double product = 0;
  ABSTRATA_DISPATCH(multiply_rows)(right.data(), 0, 1, left.data(), left.size(), &product);
  return product;
}

void add_multiple(double factor, std::span<const double> terms, std::span<double> sum) {
  ABSTRATA_DISPATCH(add_rows)(&factor, terms.data(), 0, 1, sum.data(), sum.size());
}

void multiply_rows(const Matrix<double>& matrix, size_t first, std::span<const double> vector,
                   std::span<double> products) {
  const auto kernel = ABSTRATA_DISPATCH(multiply_rows);
  kernel(matrix.row(first).data(), matrix.columns, products.size(), vector.data(), vector.size(),
         products.data());
}

void add_rows(std::span<const double> factors, const Matrix<double>& matrix, size_t first,
              std::span<double> sum) {
  const auto kernel = ABSTRATA_DISPATCH(add_rows);
  kernel(factors.data(), matrix.row(first).data(), matrix.columns, factors.size(), sum.data(),
         sum.size());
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
