// Laplace's posterior of a rate.

#include <fmt/format.h>

#include "quantities/rate.h"
#include "report/topic.h"

namespace abstrata {
namespace {

std::string rate_tail(SeriesText& text, const Quantity& side, const Quantity& logarithm) {
  const double exponent = text.value(logarithm);
  const double tail = text.value(side);
  return tail > 1e-300 ? fmt::format("{:.{}g}", tail, text.digits(9))
                       : fmt::format("10^{:.3f}", exponent);
}

void add_rate_table(SeriesText& text) {
  if (text.brief() || !text.has(rate::mean)) return;
  const auto cell = [&](const Quantity& quantity) { return text.cell(quantity, "", 9); };
  text.passages.push_back(
      {.table = {.rows = {{"successes", cell(rate::successes) + " of " + cell(rate::trials)},
                          {"posterior mean", cell(rate::mean)},
                          {"standard deviation", cell(rate::deviation)},
                          {fmt::format("{:g}% interval", 100 * text.value(rate::credibility)),
                           cell(rate::lower) + " to " + cell(rate::upper)},
                          {"P(rate > " + cell(rate::level) + ")",
                           rate_tail(text, rate::above, rate::log10_above)},
                          {"P(rate < " + cell(rate::level) + ")",
                           rate_tail(text, rate::below, rate::log10_below)}},
                 .has_heading = false}});
}

std::string rate_answer(SeriesText& text) {
  if (!text.has(rate::mean)) return "";
  const double deviation = text.value(rate::deviation);
  const auto rounded = [&](const Quantity& quantity) {
    return fmt::format("{:.{}f}", text.value(quantity),
                       1 - static_cast<int>(std::floor(std::log10(deviation))));
  };
  // The smaller tail is the one that has digits to show.
  const bool above = text.value(rate::above) < text.value(rate::below);
  return fmt::format(
      "After {} of {}, the rate is {}±{}, and with {:g}% probability from {} to {}. The "
      "probability that it is {} {} is {}.",
      text.cell(rate::successes), text.cell(rate::trials), rounded(rate::mean),
      rounded(rate::deviation), 100 * text.value(rate::credibility), rounded(rate::lower),
      rounded(rate::upper), above ? "above" : "below", text.value(rate::level),
      above ? rate_tail(text, rate::above, rate::log10_above)
            : rate_tail(text, rate::below, rate::log10_below));
}

void add_rate_figures(FigureBook& book) {
  for (const Series& series : book.series) {
    for (const PooledEntry& entry : book.first_seed_entries(rate::kind, series)) {
      const auto value = [&](const Quantity& quantity) { return entry.scalar(quantity).value; };
      const std::string interval = fmt::format("{:g}% interval", 100 * value(rate::credibility));
      const std::vector<double> rates = entry.vector(rate::rates);
      Panel panel{
          fmt::format("{:.0f} of {:.0f}", value(rate::successes), value(rate::trials)),
          {"Rate (successes / trial)"},
          {.label = "Posterior density", .includes = {0}},
          {{"posterior", Mark::line, 0, paired_points(rates, entry.vector(rate::densities))},
           {interval, Mark::upright, 0, {{value(rate::lower), NAN}}},
           {interval, Mark::upright, 0, {{value(rate::upper), NAN}}}}};
      // A level far from the curve would squeeze it to a line.
      const double level = value(rate::level);
      const double span = rates.back() - rates.front();
      if (level > rates.front() - 2 * span && level < rates.back() + 2 * span)
        panel.traces.push_back({fmt::format("rate {:g}", level), Mark::upright, 1, {{level, NAN}}});
      Figure figure = figure_about(entry, "rate", "Laplace's posterior",
                                   "The posterior of the rate under a uniform prior.");
      figure.panels = {panel};
      book.add(std::move(figure));
    }
  }
}

const Registered<Topic> rate_topic([] {
  return Topic{
      .order = 110, .answer = rate_answer, .tables = add_rate_table, .figures = add_rate_figures};
});

}  // namespace
}  // namespace abstrata
