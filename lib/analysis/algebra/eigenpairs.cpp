#include "analysis/algebra/eigenpairs.h"

#include <algorithm>
#include <cmath>

#include "analysis/algebra/tridiagonal.h"
#include "analysis/algebra/vectors.h"
#include "kernels/floats/dense.h"

namespace abstrata {
namespace {

/// Replaces `row` by the v for which 1 - v v^T reflects it onto its last axis, and returns where on
/// that axis it lands.
double make_reflector(std::span<double> row) {
  const double length = make_unit(row);
  if (length < 1e-30) {
    std::ranges::fill(row, 0);
    return 0;
  }
  const double sign = std::copysign(1.0, row.back());
  row.back() += sign;
  const double factor = 1 / std::sqrt(std::abs(row.back()));
  for (double& entry : row) entry *= factor;
  return -sign * length;
}

/// Householder's reduction to tridiagonal form, from the last row up. Each row's reflector takes
/// its place in the matrix. The change that one makes, v w^T + w v^T, is applied during the next
/// one's product, which halves the traffic to memory.
struct HouseholderReduction {
  explicit HouseholderReduction(size_t size)
      : rows_left(size),
        v(size),
        w(size),
        result{std::vector<double>(size), std::vector<double>(size - 1)} {}

  void reduce_row(Matrix<double>& matrix) {
    const size_t last = --rows_left;
    const std::span<double> row = matrix.row(last).first(last + 1);
    add_multiple(-v[last], w, row);
    add_multiple(-w[last], v, row);
    result.diagonal[last] = row[last];
    if (last == 0) return;
    const std::span<double> reflector = row.first(last);
    result.beside[last - 1] = make_reflector(reflector);
    std::vector<double> product(last);
    update_and_multiply_symmetric(matrix, v, w, reflector, product);
    add_multiple(-dot_product(product, reflector) / 2, reflector, product);
    v.assign(reflector.begin(), reflector.end());
    w = std::move(product);
  }

  void serialise(auto& archive) { archive(rows_left, v, w, result); }

  size_t rows_left;
  std::vector<double> v;
  std::vector<double> w;
  Tridiagonal result;
};

/// Turns `count` eigenvectors of the tridiagonal form, from row `first`, into the matrix's own.
void undo_reflections(const Matrix<double>& reflectors, Matrix<double>& vectors, size_t first,
                      size_t count) {
  std::vector<double> along(count);
  for (size_t size = 1; size < reflectors.rows; ++size) {
    const std::span<const double> reflector = reflectors.row(size).first(size);
    multiply_rows(vectors, first, reflector, along);
    for (size_t k = 0; k < count; ++k) {
      add_multiple(-along[k], reflector, vectors.row(first + k).first(size));
    }
  }
}

}  // namespace

Eigenpairs decompose_symmetric(Matrix<double>& matrix, size_t count, Checkpoint& checkpoint) {
  HouseholderReduction reduction(matrix.rows);
  Eigenpairs pairs{{}, Matrix<double>(count, matrix.rows)};
  size_t found = 0;
  size_t finished = 0;
  const auto tracked = checkpoint.track("eigenpairs", reduction, pairs, found, finished);
  while (reduction.rows_left > 0) {
    reduction.reduce_row(matrix);
    checkpoint.reach();
  }
  if (pairs.values.empty()) pairs.values = tridiagonal_eigenvalues(reduction.result);
  while (found < count) {
    find_tridiagonal_eigenvector(reduction.result, pairs.values[found], found, pairs.vectors);
    ++found;
    checkpoint.reach();
  }
  while (finished < count) {
    const size_t batch = std::min<size_t>(8, count - finished);
    undo_reflections(matrix, pairs.vectors, finished, batch);
    finished += batch;
    checkpoint.reach();
  }
  return pairs;
}

Eigenpairs top_eigenpair(const Matrix<double>& matrix, Checkpoint& checkpoint, double tolerance) {
  constexpr size_t steps_between_checks = 8;
  const size_t size = matrix.rows;
  Random random(RandomKey{}.with("lanczos"));
  std::vector<double> next = random_direction(size, random);
  Matrix<double> basis(0, size);
  Tridiagonal projected;
  double top = 0;
  const auto tracked = checkpoint.track("lanczos", next, basis, projected, top);
  for (;;) {
    basis.values.insert(basis.values.end(), next.begin(), next.end());
    const std::span<const double> latest = basis.row(basis.rows++);
    multiply_symmetric(matrix, latest, next);
    projected.diagonal.push_back(dot_product(latest, next));
    make_orthogonal(next, basis, basis.rows);
    const double length = make_unit(next);
    const bool exhausted = basis.rows == size || length <= 1e-10 * std::abs(projected.diagonal[0]);
    if (exhausted || basis.rows % steps_between_checks == 0) {
      const double before = std::exchange(top, tridiagonal_eigenvalues(projected)[0]);
      if (exhausted || std::abs(top - before) <= tolerance * std::abs(top)) break;
    }
    projected.beside.push_back(length);
    checkpoint.reach();
  }
  Matrix<double> weights(1, basis.rows);
  find_tridiagonal_eigenvector(projected, top, 0, weights);
  Eigenpairs pair{{top}, Matrix<double>(1, size)};
  add_rows(weights.values, basis, 0, pair.vectors.values);
  return pair;
}

}  // namespace abstrata
