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

/// A list through the planners themselves, so that registering one cannot fail.
const Planner* latest_planner = nullptr;

std::vector<const Planner*> planners_in_order() {
  std::vector<const Planner*> planners;
  for (const Planner* next = latest_planner; next != nullptr; next = next->earlier) {
    planners.push_back(next);
  }
  std::ranges::sort(planners, {}, [](const Planner* planner) {
    return std::pair(planner->stage, std::string_view(planner->name));
  });
  return planners;
}

std::vector<int64_t> read_seeds(const Settings& settings) {
  if (settings.type("seeds") != Settings::Type::list) {
    std::vector<int64_t> seeds(static_cast<size_t>(settings.integer("seeds", 1, {1, most_seeds})));
    std::iota(seeds.begin(), seeds.end(), 1);
    return seeds;
  }
  std::vector<int64_t> seeds = settings.integers("seeds", Settings::required, {.least = 1});
  if (seeds.empty() || std::set(seeds.begin(), seeds.end()).size() != seeds.size()) {
    settings.reject("seeds", "list at least one seed, and each only once.");
  }
  return seeds;
}

std::vector<std::string> read_analyses(const Settings& settings) {
  std::vector<std::string> valid;
  for (const Planner* planner : planners_in_order()) {
    if (planner->stage == Stage::analysis) valid.emplace_back(planner->name);
  }
  return settings.table("analysis").choices("run", std::vector<std::string>{"hfm"}, valid);
}

}  // namespace

Planner::Planner(Stage planner_stage, const char* planner_name, void (*planner)(Study&)) noexcept
    : stage(planner_stage),
      name(planner_name),
      plan(planner),
      earlier(std::exchange(latest_planner, this)) {}

const DataSet& find_data(const Study& study, std::string_view name, const Settings& settings,
                         const char* key) {
  std::vector<std::string> names;
  for (const auto& [known, data] : study.data) {
    if (known == name) return data;
    names.push_back(known);
  }
  settings.reject(key, fmt::format("there is no [data.{}]. {}", name, suggest(name, names)));
}

Study plan_study(const StudyFile& file, const std::filesystem::path& data_directory) {
  Study study{file.settings(), data_directory};
  study.seeds = read_seeds(study.settings);
  study.analyses = read_analyses(study.settings);
  for (const Planner* planner : planners_in_order()) planner->plan(study);
  file.refuse_unknown_keys();
  if (study.plan.tasks().empty()) {
    study.settings.reject("", "there is nothing to do. Add a [data.NAME] table with a source.");
  }
  return study;
}

}  // namespace abstrata
