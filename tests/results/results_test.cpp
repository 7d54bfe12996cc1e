#include <gtest/gtest.h>

#include <sstream>

#include "quantities/hfm.h"
#include "results/csv.h"
#include "results/series.h"

namespace abstrata {
namespace {

TEST(Csv, KeepsEveryDigitAndKeepsTextAsText) {
  Measurements measurements;
  measurements.scalars[{"a,\"b\"", "@v", 1, 2, 3}] = {
      {"q", 0.1 + 0.2, 1e-300, Flag::unconverged, "=1+1"},
      {"q", -1, NAN, Flag::none, "-0.5"},
      {"q", NAN, NAN, Flag::none, "-1+x"}};
  std::ostringstream out;
  print_csv(measurements, out);
  EXPECT_EQ(out.str(), R"(data,variant,seed,layer,width,item,quantity,value,error,flag
"a,""b""",'@v,1,2,3,'=1+1,q,0.30000000000000004,1e-300,unconverged
"a,""b""",'@v,1,2,3,-0.5,q,-1,,
"a,""b""",'@v,1,2,3,'-1+x,q,,,
)");
}

TEST(Series, DifferencesAreTakenWithinEachSeed) {
  Measurements measurements;
  measurements.scalars[{"a", "base", 1, 1, 10}] = {hfm::kl(10), hfm::kl_shuffled(9)};
  measurements.scalars[{"a", "base", 2, 1, 10}] = {hfm::kl(50),
                                                   hfm::kl_shuffled(47, Flag::undersampled)};
  measurements.scalars[{"a", "base", 3, 1, 10}] = {hfm::kl(99)};
  measurements.scalars[{"b", "base", 1, 1, 10}] = {hfm::kl(0), hfm::kl_shuffled(7)};
  const std::vector<Average> found = paired_differences(
      measurements, average_over_seeds(measurements)[0], hfm::kl, hfm::kl_shuffled);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].shown(), (Estimate{0.2, 0.1}));
  EXPECT_EQ(found[0].flags, std::set{Flag::undersampled});
}

}  // namespace
}  // namespace abstrata
