#include "report/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "quantities/data.h"
#include "report/tables.h"
#include "report/topic.h"
#include "report/warnings.h"
#include "results/progress.h"
#include "text/wording.h"
#include "verdicts/claims.h"
#include "verdicts/verdict_text.h"

namespace abstrata {
namespace {

void print_progress(const Pool& pool, const StudyProgress& progress, std::ostream& out) {
  print_paragraph(fmt::format("{}: {}.", title_of(pool), describe(progress)), 0, 2, out);
  if (progress.total.complete()) return;
  for (const std::string& bar : progress_bars(progress)) out << "  " << bar << '\n';
  print_failures(progress, out);
}

}  // namespace

std::string title_of(const Pool& pool) {
  std::set<std::string> names;
  for (const Results& file : pool.files()) names.insert(file.provenance().name);
  std::string study = join(std::vector(names.begin(), names.end()));
  if (pool.files().size() > 1) study += fmt::format(" ({} files pooled)", pool.files().size());
  return study;
}

std::string title_of(const Series& series) {
  std::string title = series.name();
  if (const Average* rows = series.find(data::rows)) {
    title += ", " + counted(static_cast<size_t>(rows->estimate.value), "row");
    if (!series.has_layers()) title += " of " + counted(static_cast<size_t>(rows->width), "column");
  }
  if (series.seeds.empty()) return title;
  return title + ", " +
         (series.blocks ? counted(series.seeds.size(), "block") + " of rows"
                        : numbered("seed", series.seeds));
}

std::vector<Passage> series_tables(const Pool& pool, const Series& series) {
  SeriesText text(pool, series);
  for (const Topic& topic : all_topics()) {
    if (topic.tables != nullptr) topic.tables(text);
  }
  // The general tables still have the deeper layers to show.
  if (series.has_layers()) text.shown.clear();
  text.shown.insert({data::rows.name, data::image_width.name});
  std::vector<Passage> passages = general_tables(series, text.shown);
  passages.insert(passages.end(), text.passages.begin(), text.passages.end());
  return passages;
}

void print_summary(const Pool& pool, std::ostream& out) {
  const StudyProgress progress = measure_progress(pool);
  const Measurements measurements = pool.read_measurements();
  const std::vector<Series> all = average_over_seeds(measurements);
  const bool is_one_answer = progress.total.complete() && all.size() == 1 && !all[0].has_layers();
  if (!is_one_answer) print_progress(pool, progress, out);
  for (const Series& series : all) {
    if (!is_one_answer) out << '\n';
    print_paragraph(title_of(series), 0, 2, out);
    for (const Passage& passage : series_tables(pool, series)) print_passage(passage, out << '\n');
  }
  const std::vector<std::string> legend = table_legend(all);
  if (!legend.empty()) out << '\n';
  for (const std::string& line : legend) print_paragraph(line, 0, 2, out);
  const std::vector<Warning> warnings = find_warnings(measurements);
  if (!warnings.empty()) out << "\nWarnings\n";
  for (const Warning& warning : warnings) print_paragraph(describe(warning), 2, 2, out);
  print_verdicts(judge_claims(measurements, pool.study()), out);
}

void print_summary(const std::vector<std::filesystem::path>& files, std::ostream& out) {
  print_summary(Pool(files), out);
}

}  // namespace abstrata
