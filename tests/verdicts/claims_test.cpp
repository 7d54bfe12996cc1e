#include "verdicts/claims.h"

#include <functional>
#include <numbers>

#include "support/inputs.h"
#include "verdicts/verdict_text.h"

namespace abstrata {
namespace {

using testing::HasSubstr;

/// Synthetic results of networks with six layers of 20 units.
class Claims : public testing::Test {
 protected:
  static constexpr int64_t width = 20;

  /// Gives `quantity` the value `start` + `slope` x layer, with noise of 0.01.
  void plant(const std::string& data, const std::string& quantity, double start, double slope,
             const std::string& item = "") {
    for (int64_t seed = 1; seed <= seeds; ++seed) {
      for (int64_t layer = 1; layer <= 6; ++layer) {
        const double value = start + slope * static_cast<double>(layer) + 0.01 * random.normal();
        results.scalars[{data, variant, seed, layer, width}].push_back(
            {quantity, value, NAN, Flag::none, item});
      }
    }
  }

  void plant_approach(double kl_slope, double shuffled_slope, double gain_slope) {
    plant("a", "hfm.kl", 10, kl_slope);
    plant("a", "hfm.kl_shuffled", 10, shuffled_slope);
    plant("a", "hfm.held_out", 15, -gain_slope);
    plant("a", "independent.held_out", 15, 0);
  }

  void plant_pairwiseness(const std::string& data, double slope, double gap) {
    plant(data, "ising.kl_lower", 1, slope);
    plant(data, "ising.kl_upper", 1 + gap, slope);
    plant(data, "ising.share_upper", 1, -0.1 * slope);
  }

  /// Changes the first quantity that was planted.
  void change(const std::function<void(const Place&, Scalar&)>& edit) {
    for (auto& [place, scalars] : results.scalars) edit(place, scalars.front());
  }

  void flag_layers_up_to(int64_t last, double added) {
    change([&](const Place& place, Scalar& scalar) {
      if (place.layer > last) return;
      scalar.flag = Flag::undersampled;
      scalar.value += added;
    });
  }

  std::vector<Verdict> verdicts_on(const std::string& number) const {
    std::vector<Verdict> verdicts = judge_claims(results, RecordedStudy::parse(study));
    std::erase_if(verdicts, [&](const Verdict& verdict) { return verdict.claim.number != number; });
    return verdicts;
  }

  std::string rulings_on(const std::string& number) const {
    std::string text;
    for (const Verdict& verdict : verdicts_on(number)) {
      text += (text.empty() ? "" : " | ") + subject_of(verdict) + ": " + ruling_of(verdict);
    }
    return text;
  }

  Measurements results;
  std::string study;
  std::string variant = "base";
  int64_t seeds = 5;
  Random random{test_key(1)};
};

TEST_F(Claims, HoldsWhenTheMeasureAndEveryControlAgree) {
  plant_approach(-1, -0.5, 0.2);
  EXPECT_EQ(rulings_on("1"), "a: holds");
  const Verdict verdict = verdicts_on("1").at(0);
  EXPECT_NEAR(verdict.measure.estimate.value, -1. / width, 2e-4);
  EXPECT_NEAR(verdict.controls[0].estimate.value, -0.5 / width, 3e-4);
}

TEST_F(Claims, HoldsOnlyAsMeasuredWhenTheNullShowsTheEffectToo) {
  plant_approach(-1, -1, 0.2);
  EXPECT_EQ(rulings_on("1"), "a: holds as measured, but not against its controls (less shuffled)");
}

TEST_F(Claims, HoldsOnlyAsMeasuredWhenTheCrossCheckDisagrees) {
  plant_approach(-1, 0, -0.2);
  EXPECT_THAT(rulings_on("1"), HasSubstr("controls (held-out gain over independent units)"));
}

TEST_F(Claims, DoesNotHoldWhenTheMeasureAndEveryControlGoTheOtherWay) {
  plant_approach(0.5, 0, -0.2);
  EXPECT_EQ(rulings_on("1"), "a: does not hold");
}

TEST_F(Claims, AReversalThatTheNullSharesIsOnlyAsMeasured) {
  plant_approach(0.5, 1, -0.2);
  EXPECT_EQ(rulings_on("1"),
            "a: reversed as measured, but not against its controls (less shuffled)");
}

TEST_F(Claims, ARiseAndAFallAreNotOneSlope) {
  plant_approach(-1, 0, 0.2);
  change([](const Place& place, Scalar& kl) { kl.value -= place.layer == 1 ? 3 : 0; });
  EXPECT_EQ(rulings_on("1"), "a: no single trend: it rises up to layer 2 and then falls");
}

TEST_F(Claims, ARippleDoesNotHideATrend) {
  plant_approach(-1, 0, 0.2);
  change([](const Place& place, Scalar& kl) { kl.value -= place.layer == 1 ? 1.3 : 0; });
  EXPECT_EQ(rulings_on("1"), "a: holds");
}

TEST_F(Claims, FlatProfilesGetATrendOrATurnAtTheStatedRate) {
  constexpr int studies = 600;
  int trends = 0;
  int turns = 0;
  for (int i = 0; i < studies; ++i) {
    Profiles flat;
    for (int64_t seed = 1; seed <= 4; ++seed) {
      // Layers of a network share their noise, and the deep ones have more.
      double value = 0;
      for (int64_t layer = 1; layer <= 8; ++layer)
        flat[seed][layer] = {value = 0.5 * value + layer * random.normal()};
    }
    const Statistic found = reduce({"flat", flat}, Reduction::slope, FlaggedLayers::left_out);
    trends += found.support() != 0 ? 1 : 0;
    turns += found.turn ? 1 : 0;
  }
  const double error = std::sqrt(studies * 0.05 * 0.95);
  EXPECT_NEAR(trends, 0.05 * studies, 3 * error);
  EXPECT_LT(turns, 0.05 * studies + 3 * error);
}

TEST_F(Claims, BoundsDecideOnlyIfEveryChoiceBetweenThemDoes) {
  // At worst the first three layers are at their upper bounds, which takes 9/35 of the gap from the
  // slope.
  for (const auto& [data, gap] : {std::pair("near", 3.6), {"far", 4.2}})
    plant_pairwiseness(data, 1, gap);
  EXPECT_EQ(
      rulings_on("3"),
      "far: undecided (the best estimate agrees, but the bounds are too far apart) | near: holds");
  EXPECT_NEAR(verdicts_on("3").at(1).measure.least.value * width, 1 - 3.6 * 9 / 35, 0.01);
}

TEST_F(Claims, ANullIsJudgedOnlyAsAControl) {
  plant_pairwiseness("a", 1, 0.1);
  variant = "base>untrained";
  plant("a", "ising.kl_lower", 0, 1.5);
  EXPECT_EQ(rulings_on("3"),
            "a: holds as measured, but not against its controls (less an untrained network)");
}

TEST(EqualWidths, TakeEachStepAtTheWidthOfTheWiderLayer) {
  // The estimate is the truth, 1, 3, 4, 8, less a tenth of the width.
  const Profiles seen{
      {1, {{1, {-3, false, 40}}, {2, {2, false, 10}}, {3, {3, false, 10}}, {4, {6, false, 20}}}}};
  const Profiles tiled{{1, {{2, {-1, false, 40}}, {4, {2, false, 20}}}}};
  std::vector<double> values;
  const Profiles equal = at_equal_widths(seen, tiled);
  for (const auto& [layer, point] : equal.at(1)) values.push_back(point.value);
  EXPECT_THAT(values, testing::ElementsAre(-1, 1, 2, 6));
}

TEST_F(Claims, IsUndecidedWhenSeedsDisagree) {
  plant_approach(0, 0, 0);
  change([](const Place& place, Scalar& kl) {
    kl.value -= static_cast<double>((place.seed - 2) * place.layer);
  });
  EXPECT_EQ(rulings_on("1"), "a: undecided (the interval includes zero)");
  // Slopes of 1, 0, -1, -2 and -3 have a standard error of sqrt(1/2), and t is 2.776 at 4 degrees.
  EXPECT_NEAR(verdicts_on("1").at(0).measure.estimate.margin() * width, 2.776 * std::sqrt(0.5),
              0.01);
}

TEST_F(Claims, IsUndecidedWithTwoSeeds) {
  seeds = 2;
  plant_approach(-1, -0.5, 0.2);
  EXPECT_EQ(rulings_on("1"), "a: undecided (2 seeds, fewer than 3)");
}

TEST_F(Claims, IsUndecidedWithTwoUsableLayersButStillGivesThePapersMeasure) {
  plant_approach(-1, -0.5, 0.2);
  flag_layers_up_to(4, 0);
  EXPECT_EQ(rulings_on("1"), "a: undecided (fewer than 3 usable layers in 5 of 5 seeds)");
  EXPECT_THAT(grounds_of(verdicts_on("1").at(0)).at(0),
              HasSubstr("as the paper measures it: -0.05"));
}

TEST_F(Claims, IsUndecidedWithoutAControl) {
  plant("a>b", "plasticity.rms", 0, 1);
  plant("a>b", "plasticity.relative", 0, 1);
  EXPECT_EQ(rulings_on("4"), "a>b: undecided (the control 'less a>a' has no results)");
}

TEST_F(Claims, AnEffectOfFlaggedLayersAloneCountsOnlyAsThePaperMeasuresIt) {
  plant_approach(0.2, 0, -0.2);
  flag_layers_up_to(3, 10);
  const Verdict verdict = verdicts_on("1").at(0);
  EXPECT_EQ(verdict.as_in_paper.at(0).support(), 1);
  EXPECT_EQ(verdict.outcome(), Outcome::does_not_hold);
  EXPECT_THAT(verdict.controls[1].layers, testing::ElementsAre(4, 5, 6));
}

TEST_F(Claims, ASeedCountsOnlyOnceAllItsLayersAreMeasured) {
  plant_approach(-1, -0.5, 0.2);
  results.unfinished = {
      {"hfm", {"a", "base", 2, 7}}, {"ising", {"a", "base", 3, 1}}, {"hfm", {"b", "base", 4, 1}}};
  EXPECT_EQ(verdicts_on("1").at(0).measure.estimate.count, 4);
}

TEST_F(Claims, AllRowsAreNotCountedBesideTheirBlocks) {
  plant_approach(-1, -0.5, 0.2);
  for (int64_t layer = 1; layer <= 6; ++layer) {
    results.scalars[{"a", "base", 0, layer, width}] =
        results.scalars[{"a", "base", 1, layer, width}];
  }
  EXPECT_EQ(verdicts_on("1").at(0).measure.estimate.count, 5);
}

TEST_F(Claims, AConstantIsNoTrendHoweverWellSeedsAgree) {
  plant_approach(0, 0, 0);
  change([](const Place& place, Scalar& kl) {
    const auto layer = static_cast<double>(place.layer);
    kl.value = 0.1 * layer / layer;
  });
  EXPECT_EQ(verdicts_on("1").at(0).outcome(), Outcome::undecided);
}

TEST_F(Claims, VariantsAreJudgedApart) {
  plant_approach(-1, -0.5, 0.2);
  variant = "pcd";
  plant_approach(1, 0, -0.2);
  EXPECT_EQ(rulings_on("1"), "a: holds | a (pcd): does not hold");
}

TEST_F(Claims, GMayApproachTheCriticalPointFromEitherSide) {
  for (const auto& [data, side] : {std::pair("above", 1.), {"below", -1.}}) {
    plant(data, "hfm.delta_g", side * 70, side * -10);
    plant(data, "hfm.delta_g_shuffled", -70, 1);
    plant(data, "hfm.g", std::numbers::ln2 + side * 0.65, side * -0.1);
  }
  EXPECT_EQ(rulings_on("1b"), "above: holds | below: holds");
}

TEST_F(Claims, BreadthComparesEachStepAndAUnionWithEachPartAtEqualRows) {
  study = "analysis.breadth = ['twos', 'digits', 'both']\ndata.both.union = ['digits', 'letters']";
  for (const auto& [data, kl] :
       {std::pair("twos", 4.), {"digits", 5.}, {"letters", 4.}, {"both", 3.}}) {
    plant(data, "hfm.kl", kl, 0);
    plant(data, "hfm.kl_shuffled", 1, 0);
  }
  plant("both", "breadth.kl", 9, 0, "900");
  plant("both", "breadth.kl", 4.5, 0, "1000");
  plant("digits", "breadth.kl", 5, 0, "900");
  plant("digits", "breadth.kl", 5, 0, "1000");
  plant("letters", "breadth.kl", 4, 0, "900");
  plant("twos", "breadth.kl", 4, 0, "1000");
  EXPECT_EQ(rulings_on("2"),
            "both against digits: holds | both against letters: holds as measured, but not against "
            "its controls (at equal row counts) | digits against twos: does not hold");
  const Statistic change = verdicts_on("2").at(0).measure;
  EXPECT_THAT(change.layers, testing::ElementsAre(4, 5, 6));
  EXPECT_NEAR(change.estimate.value, -2. / width, 1e-3);
}

TEST_F(Claims, PairwisenessIsCrossCheckedOnSubsets) {
  for (const auto& [data, slope] : {std::pair("a", 0.1), {"b", -0.1}}) {
    plant(data, "ising.excess", 0, 1);
    plant(data, "ising.subset_kl", 1, slope);
  }
  EXPECT_EQ(rulings_on("3"),
            "a: holds | b: holds as measured, but not against its controls (ising.subset_kl)");
}

TEST_F(Claims, ThePapersMeasureOfPairwisenessIsTheKlAndNotItsExcess) {
  plant("a", "ising.excess", 0, 1);
  plant("a", "ising.kl", 20, -2);
  const Verdict verdict = verdicts_on("3").at(0);
  EXPECT_NEAR(verdict.as_in_paper.at(0).estimate.value, -2.0 / width, 1e-3);
  EXPECT_NEAR(verdict.measure.estimate.value, 1.0 / width, 1e-3);
  EXPECT_THAT(grounds_of(verdict).at(0), HasSubstr("ising.kl/n as the paper measures it: -0.1"));
  EXPECT_THAT(grounds_of(verdict).at(1), HasSubstr("ising.excess/n without flagged layers: +0.0"));
}

TEST_F(Claims, PlasticityIsTakenAgainstRetrainingOnTheSameData) {
  for (const auto& [data, slope] : {std::pair("a>a", 0.5), {"a>b", 1.}, {"a>c", 0.2}}) {
    plant(data, "plasticity.rms", 0, slope);
    plant(data, "plasticity.relative", 1, 0.1);
  }
  EXPECT_EQ(rulings_on("4"),
            "a>b: holds | a>c: holds as measured, but not against its controls (less a>a)");
}

TEST_F(Claims, PlasticityMustGrowBeyondSaturationAndWithFrozenLayers) {
  plant("a>a", "plasticity.rms", 0, 0.5);
  plant("a>b", "plasticity.rms", 0, 1);
  plant("a>b", "plasticity.relative", 1, 0.1);
  plant("a", "unrelated.relative", 1, 0.2);
  variant = "base>frozen";
  plant("a>b", "plasticity.rms", 1, -0.1);
  EXPECT_THAT(rulings_on("4"),
              HasSubstr("(over the distance between seeds; with the lower layers frozen)"));
}

TEST_F(Claims, AugmentedDataIsComparedWithThePlainDataOfItsSource) {
  study =
      "[data]\nfashion.source = 'f'\ndigits.source = 'm'\n"
      "twos = { source = 'm', labels = [2], augment = { rotate = 15.0, shift = 0 } }";
  for (const auto& [data, slope] : {std::pair("digits", -2.), {"fashion", 1.}, {"twos", -1.}}) {
    plant(data, "hfm.k", 13, slope);
    plant(data, "hfm.k_shuffled", 3, 0);
  }
  EXPECT_EQ(rulings_on("5"), "digits: holds | fashion: does not hold | twos: holds");
  EXPECT_EQ(rulings_on("5b"), "twos against digits: holds");
}

}  // namespace
}  // namespace abstrata
