#include "plan/study.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace abstrata {
namespace {

constexpr int64_t most_seeds = 100'000;

std::vector<int64_t> read_seeds(const Settings& settings) {
  Keys keys(&settings);
  std::vector<int64_t> seeds;
  if (settings.type("seeds") != ValueType::list) {
    size_t count = 1;
    keys.add("seeds", count, "how many", {.bounds = {1, most_seeds}});
    seeds.resize(count);
    std::iota(seeds.begin(), seeds.end(), 1);
    return seeds;
  }
  keys.add("seeds", seeds, "which", {.bounds = {1, INFINITY}});
  if (seeds.empty() || std::set(seeds.begin(), seeds.end()).size() != seeds.size()) {
    settings.reject("seeds", "list at least one seed, and each only once.");
  }
  return seeds;
}

void run_planners(Study& study, Stage first, Stage last) {
  for (const Planner& planner : all_planners()) {
    if (planner.stage >= first && planner.stage <= last) planner.plan(study);
  }
}

/// Refuses too many seeds from the plan for two of them, since planning all would take long.
void foresee_entries(const Study& study) {
  constexpr size_t few_seeds = 200;
  if (study.seeds.size() <= few_seeds) return;
  const auto entries_for_last = [&](ptrdiff_t seeds) {
    Study trial = study;
    trial.seeds.assign(study.seeds.end() - seeds, study.seeds.end());
    run_planners(trial, Stage::networks, Stage::rest);
    return trial.plan.entries().size();
  };
  const size_t one = entries_for_last(1);
  require_plannable(one + (study.seeds.size() - 1) * (entries_for_last(2) - one));
}

Study start_study(const StudyFile& file, const std::filesystem::path& data_directory) {
  Study study{file.settings(), data_directory};
  study.seeds = read_seeds(study.settings);
  const Settings analysis = study.settings.table("analysis");
  study.analysis = read_keys<AnalysisKeys>(analysis);
  std::vector<std::string> analyses;
  for (const Planner& planner : all_planners()) {
    if (planner.stage == Stage::analyses) analyses.push_back(planner.name);
  }
  analysis.require_among("run", study.analysis.run, analyses);
  return study;
}

}  // namespace

void AnalysisKeys::declare(Keys& keys) {
  keys.add("run", run, "the analyses of each layer", {.effect = Effect::coverage});
  keys.add("breadth", breadth, "data sets from narrow to wide", {.effect = Effect::coverage});
  keys.add("plasticity", plasticity, "pairs of data sets to train and retrain on",
           {.effect = Effect::coverage});
}

bool Study::runs(const std::string& name) const {
  return std::ranges::count(analysis.run, name) > 0;
}

std::vector<Planner> all_planners() {
  return Registered<Planner>::all(
      [](const Planner& planner) { return std::tie(planner.stage, planner.name); });
}

const DataSet& find_data(const Study& study, std::string_view name, const Settings& settings,
                         const char* key) {
  std::vector<std::string> names;
  for (const auto& [known, data] : study.data) {
    if (known == name) return data;
    names.push_back(known);
  }
  settings.reject(key, fmt::format("there is no [data.{}]. {}", name, suggest(name, names)));
}

std::vector<SharedInput> read_shared_inputs(const StudyFile& file,
                                            const std::filesystem::path& data_directory) {
  Study study = start_study(file, data_directory);
  for (const Planner& planner : all_planners()) {
    if (planner.read != nullptr) planner.read(study);
  }
  return std::move(study.shared);
}

Study plan_study(const StudyFile& file, const std::filesystem::path& data_directory) {
  return plan_study(file, data_directory, read_shared_inputs(file, data_directory));
}

Study plan_study(const StudyFile& file, const std::filesystem::path& data_directory,
                 std::vector<SharedInput> shared) {
  Study study = start_study(file, data_directory);
  study.shared = std::move(shared);
  run_planners(study, Stage::inputs, Stage::unions);
  foresee_entries(study);
  run_planners(study, Stage::networks, Stage::rest);
  file.refuse_unknown_keys();
  if (study.plan.tasks().empty()) {
    study.settings.reject("", "there is nothing to do. Add a [data.NAME] table with a source.");
  }
  return study;
}

}  // namespace abstrata
