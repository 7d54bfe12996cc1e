#include <gtest/gtest.h>

#include "analysis/ising/fit.h"
#include "analysis/ising/measures/coupling_errors.h"
#include "analysis/ising/measures/heat.h"
#include "support/inputs.h"
#include "support/interruptions.h"
#include "support/ising_models.h"

namespace abstrata {
namespace {

struct CouplingsWithErrors {
  CouplingsWithErrors(const BitMatrix& rows, bool recording) {
    Checkpoint checkpoint;
    const IsingModel model = fit_ising(rows, {}, 0, test_key(1), checkpoint).model;
    couplings = parameters_for_spins(model).couplings;
    errors = coupling_errors(model, rows, 1, recording, test_key(2), checkpoint);
  }

  /// Adds how many errors each coupling lies from its `planted` value.
  void add_scores(const IsingModel& planted, std::vector<double>& scores) const {
    const Matrix<double> truth = parameters_for_spins(planted).couplings;
    for (size_t i = 0; i < truth.rows; ++i) {
      for (size_t j = 0; j < i; ++j)
        scores.push_back((couplings(i, j) - truth(i, j)) / errors(i, j));
    }
  }

  Matrix<double> couplings;
  Matrix<double> errors;
};

double rms_of_scores(const std::vector<double>& scores) {
  double sum = 0;
  for (const double score : scores) sum += score * score;
  return std::sqrt(sum / static_cast<double>(scores.size()));
}

TEST(CouplingErrors, MatchTheScatterAboutPlantedCouplings) {
  for (const double memory : {0.0, 0.8}) {
    std::vector<double> scores;
    for (size_t trial = 0; trial < 8; ++trial) {
      const IsingModel planted = random_ising_model(16, 0.7, trial);
      const BitMatrix rows = with_memory(plain_gibbs_rows(planted, 20000, trial), memory, trial);
      CouplingsWithErrors(rows, memory > 0).add_scores(planted, scores);
    }
    EXPECT_NEAR(rms_of_scores(scores), 1, 4 / std::sqrt(2 * scores.size())) << memory;
  }
}

TEST(CouplingErrors, IndependentSparseCellsDoNotLookCoupled) {
  // A pair is expected together 0.04, 1 and 9 times.
  for (const double rate : {0.002, 0.01, 0.03}) {
    double coupled = 0;
    double typical = 0;
    double as_fitted = 0;
    for (size_t trial = 0; trial < 10; ++trial) {
      const CouplingsWithErrors found(random_bits(10000, 20, rate, trial), false);
      const CouplingSummary summary = summarise_couplings(found.couplings, found.errors);
      typical += summary.rms;
      as_fitted += std::sqrt(dot({found.couplings}, {found.couplings}) / 190);
      coupled += 190 * summary.coupled;
    }
    EXPECT_LT(typical, as_fitted / 4) << rate;
    // Of 1,900 normal errors, 5.1 lie beyond three.
    EXPECT_LT(coupled, 5.1 + 3 * std::sqrt(5.1)) << rate;
  }
}

TEST(CouplingErrors, TheTypicalCouplingIsThePlantedOneDespiteNoise) {
  const IsingModel planted = random_ising_model(24, 0.15, 1);
  const CouplingsWithErrors found(plain_gibbs_rows(planted, 1500, 1), false);
  const ByFeature truth{parameters_for_spins(planted).couplings};
  const double rms = std::sqrt(dot(truth, truth) / 276);
  const ByFeature fitted{found.couplings};
  EXPECT_GT(std::sqrt(dot(fitted, fitted) / 276), 1.25 * rms);
  EXPECT_NEAR(summarise_couplings(found.couplings, found.errors).rms, rms, 0.2 * rms);
}

TEST(CouplingErrors, HaveTheSameBitsAfterInterruptions) {
  const BitMatrix rows = noisy_copies(1000, 6, 0.2, 1);
  const auto compute = [&](Checkpoint& checkpoint) {
    return coupling_errors(random_ising_model(6, 1, 1), rows, 1, true, {}, checkpoint);
  };
  Checkpoint unstopped;
  size_t stops = 0;
  EXPECT_TRUE(run_interrupted(1, stops, compute) == compute(unstopped));
  EXPECT_GT(stops, 64);
}

double plain_heat(const std::vector<double>& probabilities, double temperature) {
  double z = 0;
  double mean = 0;
  double square = 0;
  for (const double p : probabilities) {
    const double energy = -std::log(p) / temperature;
    z += std::exp(-energy);
    mean += std::exp(-energy) * energy;
    square += std::exp(-energy) * energy * energy;
  }
  return square / z - std::pow(mean / z, 2);
}

TEST(HeatCapacity, AgreesWithSumsOverAllStatesWithinItsErrors) {
  const IsingModel pairwise = random_ising_model(12, 0.8, 1);
  std::vector<double> scores;
  for (const IsingModel& model : {pairwise, with_count_terms(pairwise, 0.5)}) {
    const PlainIsingSums plain(model);
    Checkpoint checkpoint;
    const HeatCurve curve = measure_heat(model, test_key(1), checkpoint);
    EXPECT_TRUE(curve.confirms({.log_z = {plain.log_z}, .log_z_reverse = {plain.log_z}}));
    EXPECT_FALSE(
        curve.confirms({.log_z = {plain.log_z + 0.2}, .log_z_reverse = {plain.log_z + 0.2}}));
    for (size_t stop = 0; stop < heat_temperatures; ++stop) {
      const double expected = plain_heat(plain.probabilities, heat_temperature(stop));
      scores.push_back((curve.heat[stop].value - expected) / curve.heat[stop].error);
      EXPECT_LT(curve.heat[stop].error, 0.05 * expected);
    }
  }
  // Student's t with 15 degrees of freedom has an RMS of 1.07.
  EXPECT_NEAR(rms_of_scores(scores), 1.07, 0.35);
}

TEST(HeatCapacity, HasTheSameBitsAfterInterruptions) {
  const auto compute = [&](Checkpoint& checkpoint) {
    return measure_heat(random_ising_model(3, 1, 1), {}, checkpoint).heat;
  };
  Checkpoint unstopped;
  size_t stops = 0;
  EXPECT_TRUE(run_interrupted(7, stops, compute) == compute(unstopped));
  EXPECT_EQ(stops, 5);
}

}  // namespace
}  // namespace abstrata
