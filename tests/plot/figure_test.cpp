#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <sstream>

#include "plot/layout.h"
#include "plot/scale.h"

namespace abstrata {
namespace {

using testing::ElementsAre;

std::vector<std::string> tick_labels_of(const AxisScale& scale) {
  std::vector<std::string> labels;
  labels.reserve(scale.ticks.size());
  for (const auto& [position, label] : scale.ticks) labels.push_back(label);
  return labels;
}

TEST(Scales, TicksAreRoundNumbers) {
  EXPECT_THAT(tick_labels_of(scale_around({}, {-0.1, 0.31}, 5)),
              ElementsAre("-0.1", "0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(tick_labels_of(scale_around({.kind = Axis::Kind::whole}, {1, 3}, 5)),
              ElementsAre("1", "2", "3"));
  EXPECT_THAT(tick_labels_of(scale_around({.kind = Axis::Kind::logarithmic}, {0.1, 2}, 5)),
              ElementsAre("0.1", "0.2", "0.5", "1", "2"));
  EXPECT_THAT(tick_labels_of(scale_around({.kind = Axis::Kind::logarithmic}, {1e-3, 10}, 5)),
              ElementsAre("0.001", "0.01", "0.1", "1", "10"));
}

RC_GTEST_PROP(Scales, HoldEveryValueAndHaveDistinctTicks, (bool logarithmic)) {
  const double first = std::pow(10, *rc::gen::inRange(-600, 600) / 10.);
  const double second = first * (1 + *rc::gen::element(0., 1e-14, 1e-7, 1e-3, 0.5, 7., 1e9));
  const AxisScale scale = scale_around(
      {.kind = logarithmic ? Axis::Kind::logarithmic : Axis::Kind::real}, {first, second}, 5);
  RC_ASSERT(scale.low < first && second < scale.high);
  const std::vector<std::string> labels = tick_labels_of(scale);
  RC_ASSERT(labels.size() >= 2U && labels.size() <= 8U);
  RC_ASSERT(std::set(labels.begin(), labels.end()).size() == labels.size());
}

TEST(Figures, LoseWhatCannotBeShownAndVanishWhenNothingIsLeft) {
  const Panel guide_alone{.traces = {{"", Mark::level, 0, {{NAN, 1}}}, {"a"}}};
  const Panel logarithmic{.y = {.kind = Axis::Kind::logarithmic},
                          .traces = {{"=a", Mark::line, 0, {{1, 0}, {2, NAN}, {3, 0.5, 0.25}}}}};
  std::vector<Figure> figures;
  add_figure(figures, {.panels = {guide_alone}});
  add_figure(figures, {.panels = {guide_alone, logarithmic}});
  ASSERT_EQ(figures.size(), 1);
  EXPECT_EQ(figure_csv(figures[0]),
            "panel,series,x,y,error,flag,value,x_name,y_name\na,'=a,3,0.5,0.25,,,,\n");
}

TEST(Figures, ManyTracesAndNamesMakeNoLineTooLongForGnuplot6) {
  const Panel crowded{.x = {.names = std::vector<std::string>(60, "1234567890")},
                      .traces = std::vector<Trace>(60, {"", Mark::measure, 0, {{1, 2, 3}}})};
  std::istringstream script(gnuplot_script({.panels = {crowded}}));
  for (std::string line; std::getline(script, line);) EXPECT_LT(line.size(), 2048);
}

}  // namespace
}  // namespace abstrata
