#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "quantities/assemblies.h"
#include "quantities/hfm.h"
#include "quantities/relations.h"
#include "quantities/spectrum.h"

namespace abstrata {
namespace {

TEST(Quantities, AKindHasRoomForEachQuantityAndEachItem) {
  const Kind kind{"counted"};
  kind.scalar("counted.once", "once", Unit::count);
  kind.scalar("counted.each", "for each item", Unit::count, {.itemised = true});
  EXPECT_EQ(kind.scalars(), 2);
  EXPECT_EQ(kind.scalars(10), 11);
}

TEST(Quantities, AnExactEstimateIsStoredWithoutAnError) {
  struct Found {
    double value;
    double error;
  };
  EXPECT_TRUE(std::isnan(hfm::kl(Found{2, 0}).error));
  const Scalar scalar = hfm::kl(Found{2, 0.5}, Flag::undersampled);
  EXPECT_EQ(std::tuple(scalar.quantity, scalar.value, scalar.error, scalar.flag),
            std::tuple("hfm.kl", 2, 0.5, Flag::undersampled));
}

TEST(Quantities, AnArrayFillsTheRoomThatItsDeclarationGives) {
  const auto [name, array] = hfm::order(std::vector<size_t>{2, 0, 1});
  EXPECT_EQ(std::pair(name, array.shape), hfm::order.room({3}));
  EXPECT_EQ(array.vector<int64_t>(), (std::vector<int64_t>{2, 0, 1}));
  EXPECT_EQ(assemblies::cell_names(std::vector<std::string>{"a", "bc"}).second.shape,
            assemblies::cell_names.room({2, 2}).second);
}

TEST(Quantities, AStoredNameLeadsBackToItsDeclaration) {
  EXPECT_TRUE(quantity_named("independent.kl").per_unit());
  EXPECT_EQ(quantity_named("spectrum.edge").label, spectrum::eigen.edge.label);
  EXPECT_EQ(quantity_named("assemblies.bins").kind, "assemblies");
  const std::string stored = reactivation::bins.in("sleep.2").name;
  EXPECT_EQ(stored, "assemblies.bins.sleep.2");
  EXPECT_EQ(quantity_named(stored).kind, "reactivation");
  EXPECT_EQ(reactivation::bins.epoch_in(stored), "sleep.2");
  EXPECT_EQ(quantity_named("toy.sum").label, "toy.sum");
}

TEST(Relations, ARetrainedNetworkNamesBothDataSets) {
  const DataName name = DataName::parse("mnist>fashion");
  EXPECT_EQ(name.last(), "fashion");
  EXPECT_EQ(name.control().text(), "mnist>mnist");
  EXPECT_FALSE(DataName::parse("mnist").retrained());
  EXPECT_EQ(DataName::parse("mnist").text(), "mnist");
}

TEST(Relations, SweepCoordinatesSurviveTheirItem) {
  EXPECT_EQ((SweepCoordinates{"dense", "beta-1", 1, 0.5}.item()),
            "planted=dense estimator=beta-1 s=1 r=0.5");
  EXPECT_TRUE(rc::check([](double s, double r) {
    const auto point =
        SweepCoordinates::parse(SweepCoordinates{"non-negative", "plain", s, r}.item());
    RC_ASSERT(point.planted == "non-negative" && point.estimator == "plain" && point.s == s &&
              point.r == r);
  }));
}

}  // namespace
}  // namespace abstrata
