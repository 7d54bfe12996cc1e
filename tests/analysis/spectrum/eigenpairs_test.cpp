#include "analysis/algebra/eigenpairs.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <numbers>

#include "kernels/floats/dense.h"
#include "support/spectra.h"

namespace abstrata {
namespace {

/// The worst departure from A v = value v and from orthonormality. With every vector, a small one
/// proves the whole decomposition.
double eigenpair_error(const Matrix<double>& matrix, const Eigenpairs& pairs) {
  double worst = 0;
  const auto record = [&](double error) {
    worst = std::isnan(error) ? HUGE_VAL : std::max(worst, std::abs(error));
  };
  for (size_t k = 0; k < pairs.vectors.rows; ++k) {
    const std::span<const double> vector = pairs.vectors.row(k);
    for (size_t i = 0; i < matrix.rows; ++i)
      record(dot_product(matrix.row(i), vector) - pairs.values[k] * vector[i]);
    for (size_t j = 0; j <= k; ++j)
      record(dot_product(pairs.vectors.row(j), vector) - (j == k ? 1 : 0));
  }
  return worst;
}

Eigenpairs all_eigenpairs(Matrix<double> matrix) {
  Checkpoint checkpoint;
  return decompose_symmetric(matrix, matrix.rows, checkpoint);
}

TEST(Eigenpairs, AChainHasItsKnownModes) {
  constexpr size_t size = 150;
  const std::vector<size_t> site = Random(test_key(1)).permutation(size);
  Matrix<double> chain(size, size);
  for (size_t i = 1; i < size; ++i) chain(site[i], site[i - 1]) = chain(site[i - 1], site[i]) = 1;
  const Eigenpairs pairs = all_eigenpairs(chain);
  for (size_t k = 0; k < size; ++k) {
    EXPECT_NEAR(pairs.values[k], 2 * std::cos(std::numbers::pi * (k + 1) / (size + 1)), 1e-13);
  }
  EXPECT_LT(eigenpair_error(chain, pairs), 1e-12);
}

TEST(Eigenpairs, HundredsOfEqualEigenvaluesGetOrthogonalVectors) {
  for (const double diagonal : {1.0, 2.0}) {
    Matrix<double> matrix(300, 300, 1);
    for (size_t i = 0; i < matrix.rows; ++i) matrix(i, i) = diagonal;
    EXPECT_LT(eigenpair_error(matrix, all_eigenpairs(matrix)), 1e-10);
  }
}

// Products of few, sparse, small whole numbers have repeated eigenvalues and split into blocks.
RC_GTEST_PROP(Eigenpairs, DegenerateMatricesAreDecomposedAndLanczosFindsTheirTop, (uint64_t seed)) {
  Random random(test_key(seed));
  Matrix<double> factor(1 + random.below(40), 1 + random.below(40));
  const double density = random.uniform();
  for (double& entry : factor.values)
    entry = random.bernoulli(density * density) ? random.below(3) - 1.0 : 0;
  Matrix<double> matrix(factor.rows, factor.rows);
  for (size_t i = 0; i < matrix.rows; ++i) {
    for (size_t j = 0; j < matrix.rows; ++j)
      matrix(i, j) = dot_product(factor.row(i), factor.row(j));
  }
  const Eigenpairs pairs = all_eigenpairs(matrix);
  RC_ASSERT(eigenpair_error(matrix, pairs) < 1e-10);
  RC_ASSERT(std::ranges::is_sorted(pairs.values, std::greater{}));
  Checkpoint checkpoint;
  const Eigenpairs top = top_eigenpair(matrix, checkpoint);
  RC_ASSERT(std::abs(top.values[0] - pairs.values[0]) < 1e-8);
  RC_ASSERT(eigenpair_error(matrix, top) < 1e-4);
}

}  // namespace
}  // namespace abstrata
