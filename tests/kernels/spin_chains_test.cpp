#include "kernels/spins/spin_chains.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/inputs.h"
#include "support/instruction_sets.h"
#include "support/ising_models.h"

namespace abstrata {
namespace {

void sweep_block(const SpinTables& tables, double beta, size_t sweeps, SpinChains& chains,
                 size_t block) {
  SpinBlock spins(tables);
  spins.load(chains.states.row(block));
  spins.sweep(beta, sweeps, chains.streams[block]);
  spins.store(chains.states.row(block));
}

std::array<double, 64> block_energies(const SpinTables& tables, const BitSlices& states,
                                      size_t block) {
  SpinBlock spins(tables);
  spins.load(states.row(block));
  return spins.energies();
}

BitMatrix swept_rows(const SpinTables& tables, size_t units, double beta, size_t blocks) {
  SpinChains chains(blocks, units, 0, test_key(1));
  for (size_t block = 0; block < blocks; ++block) sweep_block(tables, beta, 20, chains, block);
  return unsliced(chains.states, chains.count());
}

TEST(SpinChains, SampleTheModelAtEachTemperature) {
  const IsingModel model = random_ising_model(7, 0.7, 1);
  const SpinTables tables(model.terms.pairs, std::vector<double>(7, 0.4));
  for (const double beta : {0.0, 0.4, 1.0}) {
    IsingModel tempered = model;
    for (double& term : tempered.terms.pairs.values) term *= beta;
    for (size_t i = 0; i < 7; ++i) tempered.terms.pairs(i, i) += (1 - beta) * std::log(0.4 / 0.6);
    const PlainIsingSums sums(tempered);
    on_each_instruction_set([&] {
      EXPECT_LT(chi_square_excess(swept_rows(tables, 7, beta, 800), sums.probabilities), 4) << beta;
    });
  }
}

TEST(SpinChains, SampleAndWeighAModelWithTermsForTheCountOfSomeUnits) {
  IsingModel model = random_ising_model(8, 0.5, 1);
  model.uncounted = {4};
  model = with_count_terms(model, 0.8);
  const SpinTables tables(model.terms.pairs, std::vector<double>(8, 0.5), model.terms.counts,
                          model.uncounted);
  IsingModel tempered = model;
  for (double& term : tempered.terms.pairs.values) term *= 0.7;
  for (double& term : tempered.terms.counts) term *= 0.7;
  const BitMatrix rows = swept_rows(tables, 8, 0.7, 1600);
  EXPECT_LT(chi_square_excess(rows, PlainIsingSums(tempered).probabilities), 4);
  const std::array<double, 64> energies = block_energies(tables, sliced(rows), 0);
  for (size_t row = 0; row < 64; ++row) {
    EXPECT_NEAR(energies[row], plain_exponent(model, rows.row(row)), 2e-3);
  }
}

TEST(SpinChains, StartAtTheirMeanAndFlipAnEvenUnitThreeTimesInFour) {
  SpinChains chains(500, 1, 0.2, test_key(1));
  const auto share = [](const BitSlices& bits) { return count_ones(bits.values) / 32000.0; };
  EXPECT_NEAR(share(chains.states), 0.2, 4 * std::sqrt(0.16 / 32000));
  const SpinTables tables(Matrix<double>(1, 1), std::vector{0.5});
  BitSlices flips = chains.states;
  for (size_t block = 0; block < 500; ++block) {
    sweep_block(tables, 1, 1, chains, block);
    flips(block, 0) ^= chains.states(block, 0);
  }
  EXPECT_NEAR(share(flips), 0.75, 4 * std::sqrt(0.19 / 32000));
}

TEST(SpinChains, DrawRareValuesAtTheirRate) {
  Matrix<double> terms(3, 3);
  terms(0, 0) = -10;
  terms(1, 1) = 10;
  terms(2, 2) = -1e6;
  const SpinTables tables(terms, std::vector<double>(3, 0.5));
  SpinChains chains(1000, 3, 0, test_key(2));
  std::array<double, 3> rare{};
  for (size_t sweep = 0; sweep < 200; ++sweep) {
    for (size_t block = 0; block < 1000; ++block) {
      sweep_block(tables, 1, 1, chains, block);
      rare[0] += std::popcount(chains.states(block, 0));
      rare[1] += std::popcount(~chains.states(block, 1));
      rare[2] += std::popcount(chains.states(block, 2));
    }
  }
  const double expected = 200 * 64000 / (1 + std::exp(10));
  EXPECT_NEAR(rare[0], expected, 4 * std::sqrt(expected));
  EXPECT_NEAR(rare[1], expected, 4 * std::sqrt(expected));
  EXPECT_EQ(rare[2], 0);
}

RC_GTEST_PROP(SpinChains, EnergiesAreRightToWithinTheRounding, (uint8_t size, uint8_t strength)) {
  const size_t units = 1 + size % 70;
  IsingModel model = random_ising_model(units, strength, size);
  // Couplings of one sign and rows of ones reach the very ends of a field's range.
  if (strength % 2 == 0) {
    for (double& term : model.terms.pairs.values) term = std::abs(term);
  }
  const SpinTables tables(model.terms.pairs, std::vector<double>(units, 0.5));
  double tolerance = 1e-4;
  for (size_t i = 0; i < units; ++i) {
    tolerance += tables.units[i].step * (1 + std::sqrt(units)) / 2;
  }
  for (const double density : {0.0, 0.5, 1.0}) {
    const BitMatrix rows = random_bits(64, units, density, 3);
    const std::array<double, 64> energies = block_energies(tables, sliced(rows), 0);
    for (size_t row = 0; row < rows.rows(); ++row) {
      RC_ASSERT(std::abs(energies[row] - plain_exponent(model.terms.pairs, rows.row(row))) <
                tolerance);
    }
  }
}

TEST(SpinChains, SumsKeptBetweenSweepsAndEnergiesChangeNothing) {
  const SpinTables tables(random_ising_model(20, 1, 4).terms.pairs, std::vector<double>(20, 0.3));
  on_each_instruction_set([&] {
    SpinChains afresh(1, 20, 0, test_key(3));
    RandomLanes stream = afresh.streams[0];
    SpinBlock spins(tables);
    for (size_t sweeps = 0; sweeps < 12; ++sweeps) {
      if (sweeps % 5 == 0) {
        afresh.states = sliced(random_bits(64, 20, 0.5, sweeps));
        spins.load(afresh.states.row(0));
      }
      const double beta = sweeps < 6 ? 0.5 : 1;
      spins.sweep(beta, sweeps % 3, stream);
      sweep_block(tables, beta, sweeps % 3, afresh, 0);
      EXPECT_EQ(spins.energies(), block_energies(tables, afresh.states, 0)) << sweeps;
    }
  });
}

TEST(SpinChains, HaveTheSameBitsOnEachInstructionSet) {
  const IsingModel pairwise = random_ising_model(50, 1, 4);
  for (const IsingModel& model : {pairwise, with_count_terms(pairwise, 1)}) {
    const SpinTables tables(model.terms.pairs, std::vector<double>(50, 0.3), model.terms.counts);
    expect_same_on_each_instruction_set([&] {
      const BitMatrix rows = swept_rows(tables, 50, 0.9, 5);
      return std::pair(rows, block_energies(tables, sliced(rows), 4));
    });
  }
}

}  // namespace
}  // namespace abstrata
