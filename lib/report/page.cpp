#include "report/page.h"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <sstream>
#include <utility>

#include "core/text.h"
#include "report/overview.h"
#include "report/summary.h"
#include "report/tables.h"
#include "report/warnings.h"
#include "results/progress.h"
#include "text/escaping.h"
#include "text/wording.h"
#include "verdicts/verdict_text.h"

namespace abstrata {
namespace {

constexpr const char* page_style = R"(
body { font: 16px/1.5 sans-serif; color: #1a1a1a; background: white; max-width: 62em;
       margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h2 { border-bottom: 1px solid #bbb; margin-top: 2em }
a { color: #0060a0 }
nav a { margin-right: 1em; display: inline-block }
table { border-collapse: collapse; font-size: 14px }
th, td { text-align: left; vertical-align: top; padding: .4em .6em; border-top: 1px solid #ddd }
.values { overflow-x: auto; margin: 1.2em 0 }
.values th, .values td { white-space: nowrap; padding: .15em .6em }
.values thead th, .values th:first-child { background: #f0f0f0 }
.values th:first-child { position: sticky; left: 0 }
.values tr:hover { background: #f6f6f6 }
.verdicts { width: 100%; table-layout: fixed }
.verdicts th { width: 22% }
.verdicts td { border-left: 5px solid #bbb }
summary { cursor: pointer }
details[open] summary { font-weight: bold }
.verdicts td.holds { border-left-color: #0072b2 }
.verdicts td.measured { border-left-color: #e69f00 }
.verdicts td.refuted { border-left-color: #8c2d04 }
figure { margin: 2.5em 0; break-inside: avoid }
picture { display: block; overflow-x: auto }
img { max-width: 100% }
/* Shrunk to fit, a grid could not be read: a panel fills the screen, and the grid scrolls. */
@media (max-width: 640px) {
  body { margin-top: 1em }
  .wide img { max-width: none; zoom: .72 }
  .wide figcaption::before { content: "Scroll sideways for the rest. "; font-style: italic }
}
figcaption, nav.figures { font-size: 14px }
pre { font-size: 13px; line-height: 1.35; overflow-x: auto; background: #f6f6f6; padding: 1em }
)";

std::string html_element(const std::string& tag, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, html_text(text));
}

std::string html_paragraphs(const std::vector<std::string>& texts) {
  std::string html;
  for (const std::string& text : texts) html += html_element("p", text);
  return html;
}

std::string html_table(const Table& table) {
  if (table.rows.empty()) return "";
  std::string html;
  for (const std::vector<std::string>& row : table.rows) {
    const bool is_heading = table.has_heading && html.empty();
    std::string cells;
    for (size_t i = 0; i < row.size(); ++i)
      cells += html_element(is_heading || i < table.labels ? "th" : "td", row[i]);
    html += is_heading ? "<thead><tr>" + cells + "</tr></thead>\n" : "<tr>" + cells + "</tr>\n";
  }
  return "<div class=\"values\"><table>\n" + html + "</table></div>\n";
}

std::string html_passages(const std::vector<Passage>& passages) {
  std::string html;
  for (const auto& [above, table, below] : passages)
    html += html_paragraphs(above) + html_table(table) + html_paragraphs(below);
  return html;
}

std::string base64_of(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const std::string digits(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  return digits + std::string((3 - bytes.size() % 3) % 3, '=');
}

std::string verdict_row(const Verdict& verdict) {
  const std::map<Outcome, std::string> classes{
      {Outcome::holds, "holds"},           {Outcome::holds_as_measured, "measured"},
      {Outcome::does_not_hold, "refuted"}, {Outcome::reversed_as_measured, "measured"},
      {Outcome::turns, "refuted"},         {Outcome::undecided, "undecided"}};
  std::vector<std::string> grounds = grounds_of(verdict);
  for (std::string& line : grounds) line = html_text(line);
  return fmt::format(
      "<tr><th>{}</th><td class=\"{}\"><details><summary>{}</summary>{}</details></td></tr>\n",
      html_text(subject_of(verdict)), classes.at(verdict.outcome()), html_text(ruling_of(verdict)),
      join(grounds, "<br>"));
}

std::string verdicts_html(const std::vector<Verdict>& verdicts) {
  if (verdicts.empty()) return "";
  std::string html = html_element("p",
                                  "On the claims of Caputo and Marsili (arXiv:2407.01656v1). "
                                  "Slopes are against layer number, with 95% intervals over seeds. "
                                  "Open a verdict for its grounds.");
  for (auto verdict = verdicts.begin(); verdict != verdicts.end();) {
    const Claim& claim = verdict->claim;
    html += html_element("h3", fmt::format("Claim {}. {}", claim.number, claim.statement));
    if (!claim.caveat.empty()) html += html_element("p", claim.caveat);
    html += "<table class=\"verdicts\">\n";
    for (; verdict != verdicts.end() && verdict->claim.number == claim.number; ++verdict)
      html += verdict_row(*verdict);
    html += "</table>\n";
  }
  return html;
}

std::string figure_links_html(std::span<const Figure> figures) {
  std::string links;
  for (const Figure& figure : figures) {
    links += fmt::format("<a href=\"#{}\">{}</a>\n", file_name_part(figure.name),
                         html_text(figure.title));
  }
  return links.empty() ? "" : "<nav class=\"figures\">" + links + "</nav>\n";
}

/// As images, the drawings cannot clash over the names of their parts.
std::string figure_html(const Figure& figure, const Drawing& drawing) {
  const auto address = [](const std::string& svg) {
    return "data:image/svg+xml;base64," + base64_of(svg);
  };
  const bool is_wide =
      !figure.opens_page && (figure.columns > 1 || !figure.panels[0].x.names.empty());
  const std::string for_phones =
      figure.opens_page ? fmt::format("<source media=\"(max-width: 640px)\" srcset=\"{}\">",
                                      address(drawing.stacked_svg))
                        : "";
  return fmt::format(
      "<figure id=\"{0}\"{5}><h3>{1}</h3>\n<picture>{4}<img alt=\"{1}\" src=\"{2}\"></picture>\n"
      "<figcaption>{3} <a href=\"{0}.pdf\">PDF</a> <a href=\"{0}.svg\">SVG</a> "
      "<a href=\"{0}.csv\">CSV</a></figcaption></figure>\n",
      file_name_part(figure.name), html_text(figure.title), address(drawing.svg),
      html_text(figure.caption), for_phones, is_wide ? " class=\"wide\"" : "");
}

std::string tables_html(const Pool& pool, const Measurements& measurements) {
  const std::vector<Series> all = average_over_seeds(measurements);
  std::string html = html_passages(overview(pool, all));
  if (!all.empty())
    html += html_element("h3", "Every quantity") + html_paragraphs(table_legend(all));
  for (const Series& series : all) {
    html += html_element("h3", title_of(series)) + html_passages(series_tables(pool, series));
  }
  return html;
}

std::string settings_html(const Pool& pool) {
  std::string html;
  for (const Results& file : pool.files()) {
    const Provenance& provenance = file.provenance();
    html += html_element("h3", file.path().string());
    html += html_element("p", "Laid out by " + provenance.build + ".");
    html += html_element("pre", provenance.study);
    std::string inputs;
    for (size_t i = 0; i < provenance.input_files.size(); ++i)
      inputs += provenance.input_checksums[i] + "  " + provenance.input_files[i] + '\n';
    if (!inputs.empty())
      html += html_element("p", "Input, with checksums:") + html_element("pre", inputs);
  }
  return html;
}

std::string warnings_html(const std::vector<Warning>& warnings) {
  if (warnings.empty()) return html_element("p", "None.");
  std::string items;
  for (const std::string& warning : describe(warnings)) items += html_element("li", warning);
  return "<ul>\n" + items + "</ul>\n";
}

std::string progress_html(const StudyProgress& progress, size_t warnings) {
  std::string html = html_element(
      "p", describe(progress) + "." +
               (warnings > 0 ? " See the " + counted(warnings, "warning") + " at the end." : ""));
  if (progress.total.complete()) return html;
  std::ostringstream details;
  details << join(progress_bars(progress), "\n") << '\n';
  print_failures(progress, details);
  return html + html_element("pre", details.str());
}

}  // namespace

void print_page(const Pool& pool, const Measurements& measurements, std::span<const Figure> figures,
                std::span<const Drawing> drawings, std::ostream& out) {
  const std::vector<Warning> warnings = find_warnings(measurements);
  std::vector<std::pair<std::string, std::string>> sections{
      {"Verdicts", verdicts_html(askable_verdicts(pool, measurements))},
      {"Figures", figure_links_html(figures)},
      {"Tables", tables_html(pool, measurements)},
      {"Settings", settings_html(pool)},
      {"Warnings", warnings_html(warnings)}};
  std::erase_if(sections, [](const auto& section) { return section.second.empty(); });
  std::string links;
  for (const auto& [heading, html] : sections)
    links += fmt::format("<a href=\"#{0}\">{0}</a> ", heading);
  out << fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n{2}<nav>{3}</nav>\n",
      html_text(title_of(pool)), page_style,
      progress_html(measure_progress(pool), describe(warnings).size()), links);
  if (!figures.empty() && figures[0].opens_page) out << figure_html(figures[0], drawings[0]);
  for (const auto& [heading, html] : sections) {
    out << fmt::format("<h2 id=\"{0}\">{0}</h2>\n", heading) << html;
    // One at a time, since they are nearly all of the page.
    for (size_t i = 0; heading == "Figures" && i < figures.size(); ++i) {
      if (!figures[i].opens_page) out << figure_html(figures[i], drawings[i]);
    }
  }
  out << "</body>\n</html>\n";
}

}  // namespace abstrata
