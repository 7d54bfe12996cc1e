#include "analysis/models/ladder.h"

#include "analysis/hfm/hfm.h"
#include "support/inputs.h"
#include "support/planted_ladders.h"
#include "support/planted_states.h"

namespace abstrata {
namespace {

void expect_between(Estimate lower, double truth, Estimate upper) {
  EXPECT_LE(lower.value - 3.5 * lower.error, truth);
  EXPECT_GE(upper.value + 3.5 * upper.error, truth);
}

TEST(Ladder, FindsNothingBeyondPairsInAChainHoweverFewTheRows) {
  for (const auto& [rows, units] : {std::pair<size_t, size_t>{4000, 10}, {150, 16}, {1500, 40}}) {
    const PlantedLayer layer = planted_chain(rows, units, 0.2, test_key(units));
    const Ladder ladder = ladder_of_planted(layer, test_key(1));
    const RungMeasures& ising = ladder.rungs[ising_place];
    expect_between(ising.kl_lower, 0, ising.kl_upper.value());
    const RungMeasures& independent = ladder.rungs[independent_place];
    const double whole = static_cast<double>(units) - layer.entropy;
    expect_between(independent.kl_lower, whole, independent.kl_upper.value());
    EXPECT_GE(ladder.entropy_upper.value + 3.5 * ladder.entropy_upper.error, layer.entropy);
    if (rows < 1000) continue;
    EXPECT_GT(independent.kl_lower.value, 0.9 * whole);
    expect_between(ising.share_lower.value(), 1, ising.share_upper.value());
  }
}

TEST(Ladder, RecoversMostOfAPlantedDistanceFromPairs) {
  for (const size_t units : {12, 30}) {
    const PlantedLayer layer = planted_triplets(8000, units, test_key(units));
    const double truth = static_cast<double>(units) - layer.entropy;
    const Ladder ladder = ladder_of_planted(layer, test_key(1));
    const RungMeasures& ising = ladder.rungs[ising_place];
    expect_between(ising.kl_lower, truth, ising.kl_upper.value());
    EXPECT_GT(ising.kl_lower.value, 0.8 * truth);
    EXPECT_LT(ising.share_upper.value().value, 0.05);
  }
}

TEST(Ladder, FindsAPlantedHfmAtNoDistance) {
  const Hfm model{.n = 14, .g = 0.8};
  const HfmMoments moments = hfm_moments(model);
  const PlantedLayer layer = planted_copy(disguised_hfm_states(model, 3000, 1),
                                          (model.g * moments.mean + moments.log_z) / std::log(2.));
  const RungMeasures hfm = ladder_of_planted(layer, test_key(1)).rungs[hfm_place];
  expect_between(hfm.cross_entropy, layer.entropy, hfm.cross_entropy);
  expect_between(hfm.kl_lower, 0, hfm.kl_upper.value());
}

TEST(Ladder, GivesNoShareOfAStructureThatIsNotThere) {
  for (const BitMatrix& states :
       {random_bits(1000, 12, 0.3, 1), random_bits(10, 1, 0.5, 1), BitMatrix(200, 3)}) {
    for (const RungMeasures& rung : ladder_of_planted(planted_copy(states, 0), test_key(1)).rungs) {
      EXPECT_FALSE(rung.share_upper.has_value());
      for (const Estimate found : {rung.cross_entropy, rung.kl_lower, rung.kl_upper.value()}) {
        EXPECT_TRUE(std::isfinite(found.value) && std::isfinite(found.error));
      }
    }
  }
}

/// Costs that share much noise, and differ by 2 or 1 bits and noise that lasts for `stay` rows.
std::vector<Rung> rungs_of_known_distances(double stay, uint64_t seed) {
  Random random(test_key(seed));
  std::vector<Rung> rungs(3);
  std::array<double, 2> own{};
  for (size_t row = 0; row < 3000; ++row) {
    if (row == 0 || random.bernoulli(1 / stay)) own = {random.normal(), random.normal()};
    const double shared = 50 + 10 * random.normal();
    rungs[0].costs.push_back(shared + 2 + own[0]);
    rungs[1].costs.push_back(shared + 1 + own[1]);
    rungs[2].costs.push_back(shared);
  }
  return rungs;
}

TEST(Ladder, PairedErrorsAreRightForIndependentRowsAndForRecordings) {
  constexpr size_t trials = 150;
  for (const double stay : {1, 10}) {
    double of_kl = 0;
    double of_share = 0;
    for (size_t trial = 0; trial < trials; ++trial) {
      const RungMeasures found =
          compare_rungs(rungs_of_known_distances(stay, trial), {}, stay > 1).rungs[1];
      const Estimate share = found.share_upper.value();
      of_kl += std::pow((found.kl_lower.value - 1) / found.kl_lower.error, 2) / trials;
      of_share += std::pow((share.value - 0.5) / share.error, 2) / trials;
    }
    EXPECT_NEAR(of_kl, 1, 3.5 * std::sqrt(2. / trials)) << stay;
    EXPECT_NEAR(of_share, 1, 3.5 * std::sqrt(2. / trials)) << stay;
  }
}

TEST(Ladder, ARungWithAnEstimatedNormalisationBoundsNoEntropy) {
  std::vector<Rung> rungs = rungs_of_known_distances(1, 1);
  for (double& cost : rungs[1].costs) cost -= 20;
  rungs[1].shared_error = 0.1;
  EXPECT_NEAR(compare_rungs(rungs, {}, false).entropy_upper.value, 50, 1);
}

}  // namespace
}  // namespace abstrata
