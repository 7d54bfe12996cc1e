#include "report/summary.h"

#include <fmt/format.h>
#include <algorithm>
#include <sstream>

#include "core/text.h"
#include "quantities/controls.h"
#include "quantities/data.h"
#include "quantities/relations.h"
#include "quantities/variants.h"
#include "report/overview.h"
#include "report/tables.h"
#include "report/warnings.h"
#include "results/progress.h"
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

/// A line for each claim, or for each ruling on it where several series are judged.
void print_rulings(std::span<const Verdict> verdicts, std::ostream& out) {
  if (verdicts.empty()) return;
  out << "\nVerdicts on the claims of Caputo and Marsili\n";
  const bool has_one_subject = std::ranges::all_of(verdicts, [&](const Verdict& verdict) {
    return verdict.against.empty() && verdict.variant == verdicts[0].variant &&
           DataName::parse(verdict.data).first == verdicts[0].data;
  });
  for (auto verdict = verdicts.begin(); verdict != verdicts.end();) {
    const Claim& claim = verdict->claim;
    std::map<std::string, std::vector<std::string>> subjects;
    for (; verdict != verdicts.end() && verdict->claim.number == claim.number; ++verdict)
      subjects[plain_ruling_of(*verdict)].push_back(subject_of(*verdict));
    const std::string heading = fmt::format("{}. {}", claim.number, claim.statement);
    if (!has_one_subject) print_paragraph(heading, 2, 4, out);
    for (const auto& [ruling, names] : subjects) {
      const std::string subject =
          names[0] == subject_of(verdicts[0]) ? "" : " (" + join(names) + ")";
      print_paragraph(
          fmt::format("{}: {}.", has_one_subject ? heading + subject : join(names), ruling),
          has_one_subject ? 2 : 6, 4, out);
    }
  }
  std::set<std::string> caveats;
  for (const Verdict& verdict : verdicts) {
    const std::string& caveat = verdict.claim.caveat;
    if (!caveat.empty() && caveats.insert(caveat).second) print_paragraph(caveat, 2, 0, out);
  }
}

void print_all_tables(const Pool& pool, std::span<const Series> all, std::ostream& out) {
  for (const Series& series : all) {
    print_paragraph(title_of(series), 0, 2, out << '\n');
    for (const Passage& passage : series_tables(pool, series)) print_passage(passage, out << '\n');
  }
  for (const Passage& passage : comparisons(pool, all)) print_passage(passage, out << '\n');
  const std::vector<std::string> legend = table_legend(all);
  if (!legend.empty()) out << '\n';
  for (const std::string& line : legend) print_paragraph(line, 0, 2, out);
}

}  // namespace

std::string title_of(const Pool& pool) {
  std::set<std::string> names;
  for (const Results& file : pool.files()) names.insert(file.provenance().name);
  std::string study = join(std::vector(names.begin(), names.end()));
  if (pool.files().size() > 1) study += fmt::format(" ({} files pooled)", pool.files().size());
  return study;
}

std::vector<Passage> series_tables(const Pool& pool, const Series& series) {
  SeriesText text = topic_tables(pool, series, Detail::all);
  // The general tables still have the deeper layers to show.
  if (series.has_layers()) text.shown.clear();
  text.shown.insert({data::rows.name, data::image_width.name});
  std::vector<Passage> passages = general_tables(series, text.shown);
  passages.insert(passages.end(), text.passages.begin(), text.passages.end());
  return passages;
}

std::vector<Verdict> askable_verdicts(const Pool& pool, const Measurements& measurements) {
  std::set<std::pair<std::string, std::string>> deep;
  for (const auto& [place, scalars] : measurements.scalars) {
    if (place.layer > 1) deep.emplace(place.data, place.variant);
  }
  std::vector<Verdict> verdicts = judge_claims(measurements, pool.study());
  std::erase_if(verdicts, [&](const Verdict& one) {
    return !deep.contains({one.data, one.variant});
  });
  return verdicts;
}

void print_summary(const Pool& pool, Detail detail, std::ostream& out) {
  const StudyProgress progress = measure_progress(pool);
  const Measurements measurements = pool.read_measurements();
  const std::vector<Series> all = average_over_seeds(measurements);
  const std::vector<Verdict> verdicts = askable_verdicts(pool, measurements);
  std::vector<Warning> warnings = find_warnings(measurements);

  std::ostringstream text;
  if (detail == Detail::all) {
    print_all_tables(pool, all, text);
  } else {
    print_rulings(verdicts, text);
    for (const Passage& passage : overview(pool, all)) print_passage(passage, text << '\n');
    std::erase_if(warnings, [](const Warning& one) {
      return VariantName::parse(one.variant).control || TrainingName::parse(one.variant).epoch;
    });
  }
  if (!warnings.empty()) text << "\nWarnings\n";
  for (const std::string& warning : describe(warnings)) print_paragraph(warning, 2, 2, text);
  if (detail == Detail::all) print_verdicts(verdicts, text);

  // Every part starts with a blank line, which a lone answer does without.
  const bool is_one_answer = progress.total.complete() && all.size() == 1 && !all[0].has_layers();
  if (!is_one_answer) print_progress(pool, progress, out);
  out << text.str().erase(0, is_one_answer ? 1 : 0);
  if (detail == Detail::all || all.empty()) return;
  out << (verdicts.empty() ? "\n--all shows every quantity.\n"
                           : "\n--all shows every quantity, and the grounds of each verdict.\n");
}

}  // namespace abstrata
