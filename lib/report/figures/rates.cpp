// Laplace's posterior of a rate.

#include <fmt/format.h>

#include "report/figures/families.h"

namespace abstrata {

void add_rate_figures(FigureBook& book) {
  for (const Series& series : book.series) {
    for (const PooledEntry& entry : first_seed_entries(book.pool, "rate", series)) {
      const auto value = [&](const std::string& name) {
        return scalar_of(entry, "rate." + name).value;
      };
      const std::string interval = fmt::format("{:g}% interval", 100 * value("credibility"));
      const std::vector<double> rates = reals_of(entry, "rates");
      Panel panel{fmt::format("{:.0f} of {:.0f}", value("successes"), value("trials")),
                  {"Rate (successes / trial)"},
                  {.label = "Posterior density", .includes = {0}},
                  {{"posterior", Mark::line, 0, paired_points(rates, reals_of(entry, "densities"))},
                   {interval, Mark::upright, 0, {{value("lower"), NAN}}},
                   {interval, Mark::upright, 0, {{value("upper"), NAN}}}}};
      // A level far from the curve would squeeze it to a line.
      const double level = value("level");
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

}  // namespace abstrata
