#include "analysis/models/bounds.h"

#include "statistics/held_out.h"
#include "support/inputs.h"
#include "support/instruction_sets.h"
#include "support/interruptions.h"
#include "support/planted_mixtures.h"
#include "system/threads.h"

namespace abstrata {
namespace {

std::vector<size_t> held_out_of(const PlantedLayer& layer) {
  return split_rows(layer.states.rows(), layer.recording, test_key(0)).held_out;
}

EntropyBounds bounds_of_planted(const PlantedLayer& layer) {
  Checkpoint unsaved;
  return bound_entropy(layer.source(), layer.states, held_out_of(layer), unsaved);
}

TEST(Bounds, CostsEqualThoseOfAPlainSumOverTheMixture) {
  // Under 128 rows, a row is a block of its own.
  const PlantedLayer layer = planted_mixture(100, 150, 15, 1, test_key(1));
  const Matrix<float> log_odds = layer.source().log_odds(0, 0, 100);
  const EntropyBounds bounds = bounds_of_planted(layer);
  size_t place = 0;
  for (const size_t row : held_out_of(layer)) {
    double all = 0;
    double others = 0;
    for (size_t part = 0; part < 100; ++part) {
      double probability = 1;
      for (size_t unit = 0; unit < 150; ++unit) {
        probability /= 1 + std::exp((layer.states(row, unit) ? -1. : 1.) * log_odds(part, unit));
      }
      all += probability / 100;
      others += part == row ? 0 : probability / 99;
    }
    EXPECT_NEAR(bounds.lower_costs[place], -std::log2(all), 1e-3);
    EXPECT_NEAR(bounds.upper_costs[place++], -std::log2(others), 1e-3);
  }
}

TEST(Bounds, HoldTheEntropyOfPlantedSourcesOfAnyWidth) {
  for (const size_t units : {10, 60, 500}) {
    for (const PlantedLayer& layer : {planted_mixture(2000, units, 50, 1, test_key(units)),
                                      planted_chain(2000, units, 0.1, test_key(units)),
                                      planted_network(2000, units, test_key(units))}) {
      const EntropyBounds bounds = bounds_of_planted(layer);
      EXPECT_LT(bounds.lower.value - 3.5 * bounds.lower.error, layer.entropy) << units;
      EXPECT_GT(bounds.upper.value + 3.5 * bounds.upper.error, layer.entropy) << units;
    }
  }
}

TEST(Bounds, MeetAtTheTruthWithRightErrorsWhereTheRowsCoverTheMixture) {
  constexpr size_t trials = 60;
  for (const double stay : {1, 10}) {
    double squares = 0;
    double gap = 0;
    for (size_t trial = 0; trial < trials; ++trial) {
      const PlantedLayer layer = planted_mixture(3000, 30, 1, stay, test_key(trial));
      const EntropyBounds bounds = bounds_of_planted(layer);
      gap += (bounds.upper.value - bounds.lower.value) / trials;
      squares += std::pow((bounds.lower.value - layer.entropy) / bounds.lower.error, 2);
    }
    EXPECT_NEAR(gap / 30, 0, 0.001) << stay;
    EXPECT_NEAR(squares / trials, 1, 3.5 * std::sqrt(2. / trials)) << stay;
  }
}

TEST(Bounds, TheUpperOneIsNotFooledByARecordingsNeighbours) {
  const PlantedLayer layer = planted_mixture(3000, 200, 20, 100, test_key(1));
  EXPECT_GT(bounds_of_planted(layer).upper.value, layer.entropy);
}

TEST(Bounds, FreshPassesNarrowTheGap) {
  PlantedLayer layer = planted_network(1000, 30, test_key(1));
  const EntropyBounds many = bounds_of_planted(layer);
  layer.most_passes = 1;
  const EntropyBounds one = bounds_of_planted(layer);
  EXPECT_EQ(many.passes, 8);
  EXPECT_LT(many.upper.value - many.lower.value, 0.7 * (one.upper.value - one.lower.value));
}

TEST(Bounds, HaveTheSameBitsOnAnyThreadsAndVectorsAndAfterStops) {
  const PlantedLayer layer = planted_network(400, 70, test_key(1));
  const auto bits = [](const EntropyBounds& bounds) {
    return std::tuple(bounds.lower, bounds.upper, bounds.lower_costs, bounds.upper_costs);
  };
  const auto expected = bits(bounds_of_planted(layer));
  expect_same_on_each_instruction_set([&] { return bits(bounds_of_planted(layer)); });
  const size_t threads = thread_count();
  set_thread_count(3);
  size_t stops = 0;
  EXPECT_EQ(bits(run_interrupted(2, stops,
                                 [&](Checkpoint& checkpoint) {
                                   return bound_entropy(layer.source(), layer.states,
                                                        held_out_of(layer), checkpoint);
                                 })),
            expected);
  set_thread_count(threads);
  EXPECT_GT(stops, 1);
}

TEST(Bounds, AreFiniteForTenRowsOfOneConstantUnit) {
  PlantedLayer layer = planted_copy(BitMatrix(10, 1), 0);
  for (const bool recording : {false, true}) {
    layer.recording = recording;
    const EntropyBounds bounds = bounds_of_planted(layer);
    EXPECT_NEAR(bounds.lower.value, 0, 1e-4);
    EXPECT_NEAR(bounds.upper.value, 0, 1e-4);
  }
}

}  // namespace
}  // namespace abstrata
