#include "report/tables.h"

#include <sstream>

#include "report/figures/figure_book.h"
#include "report/warnings.h"
#include "support/inputs.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

using testing::HasSubstr;

std::string tables_of(const Measurements& measurements) {
  std::ostringstream out;
  const std::vector<Series> all = average_over_seeds(measurements);
  for (const Series& series : all) {
    for (const Passage& passage : general_tables(series, {})) print_passage(passage, out << '\n');
  }
  for (const std::string& line : table_legend(all)) print_paragraph(line, 0, 2, out);
  return out.str();
}

TEST(Tables, GiveTheMeanAndStandardErrorOfInformationPerUnit) {
  Measurements measurements;
  measurements.scalars[{"a", "base", 1, 1, 10}] = {{"hfm.kl", 4}, {"hfm.k", 2}};
  measurements.scalars[{"a", "base", 2, 1, 10}] = {{"hfm.kl", 6, NAN, Flag::undersampled},
                                                   {"hfm.k", NAN}};
  EXPECT_THAT(tables_of(measurements), HasSubstr("  layer  n   hfm.kl/n    hfm.k\n"
                                                 "  1      10  0.50±0.10*  2 (1)\n"));
  EXPECT_THAT(tables_of(measurements), HasSubstr("* undersampled"));
}

TEST(Tables, OfOneMatrixAreAListWithTheValuesOwnErrors) {
  Measurements measurements;
  measurements.scalars[{"a", "base", 0, 0, 9}] = {{"entropy", 4.5},
                                                  {"new.tiny", 1.14605849e-42},
                                                  {"new.noisy", 1.23456, 0.0123},
                                                  {"new.part", 7, NAN, Flag::none, "x"}};
  EXPECT_EQ(tables_of(measurements),
            "\n  entropy  4.5  bits (0.5 a unit)\n"
            "\n  new.tiny   1.146058e-42\n  new.noisy  1.235±0.012\n"
            "\n  item  new.part\n  x     7\n");
}

TEST(Tables, GiveTheValueOfAllRowsWithTheErrorOfTheirBlocks) {
  Measurements measurements;
  measurements.scalars[{"a", "base", 0, 1, 1}] = {{"hfm.kl", 1}};
  measurements.scalars[{"a", "base", 1, 1, 1}] = {{"hfm.kl", 4, NAN, Flag::undersampled}};
  measurements.scalars[{"a", "base", 2, 1, 1}] = {{"hfm.kl", 6}};
  EXPECT_THAT(tables_of(measurements), HasSubstr("  1.0±1.0\n"));
  EXPECT_THAT(tables_of(measurements), HasSubstr("Blocks of rows"));
}

TEST(Tables, FitThePageAndLoseNoQuantity) {
  Measurements measurements;
  for (int i = 0; i < 30; ++i) {
    measurements.scalars[{"a", "base", 1, 1, 10}].push_back({fmt::format("new.quantity_{}_", i),
                                                             -1e300, 1e299, Flag::none,
                                                             "\033[2J" + std::string(120, 'x')});
  }
  const std::string text = tables_of(measurements);
  for (int i = 0; i < 30; ++i) EXPECT_THAT(text, HasSubstr(fmt::format("quantity_{}_", i)));
  EXPECT_THAT(text, testing::Not(HasSubstr("\033")));
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(displayed_length(line), page_width);
}

TEST(Figures, SeriesTooManyForOneAreSplitByVariant) {
  std::vector<Series> all;
  for (const char* data : {"a", "b", "c", "d"}) {
    for (const char* variant : {"another", "base"}) all.push_back({data, variant, {1}, {{1}}});
  }
  const std::vector<SeriesGroup> groups = data_groups(all);
  ASSERT_EQ(groups.size(), 2);
  EXPECT_EQ(groups[0].members.size(), 4);
  EXPECT_EQ(groups[0].members[3]->name(), "d");
  EXPECT_EQ(groups[1].suffix, "_2");
  all.resize(distinct_styles);
  EXPECT_EQ(data_groups(all).size(), 1);
}

TEST(Warnings, NameTheLayersAndSeedsOfEachProblemOnce) {
  Measurements measurements;
  for (const int64_t layer : {1, 2, 3, 5}) {
    measurements.scalars[{"a", "pcd", 2, layer, 10}] = {{"ising.kl", 1, NAN, Flag::unconverged},
                                                        {"training.saturated", 0.05},
                                                        {"training.dead", layer == 3 ? 0.4 : 0}};
  }
  measurements.scalars[{"b", "base", 1, 4, 10}] = {{"ising.kl", 1, NAN, Flag::unconverged}};
  EXPECT_THAT(describe(find_warnings(measurements)),
              testing::UnorderedElementsAre(
                  HasSubstr("a (pcd), layers 1-3, 5, seed 2; b, layer 4, seed 1: the ising "
                            "computation is unconverged"),
                  HasSubstr("layer 3, seed 2: at least 10% of the units are dead")));
}

}  // namespace
}  // namespace abstrata
