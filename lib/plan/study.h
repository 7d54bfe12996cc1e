#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/registry.h"
#include "plan/layer.h"
#include "plan/plan.h"
#include "plan/shared_input.h"
#include "settings/keys.h"
#include "settings/study_file.h"

namespace abstrata {

struct AnalysisKeys {
  static constexpr auto table = "analysis";
  void declare(Keys& keys);

  std::vector<std::string> run{"hfm"};
  std::vector<std::string> breadth;
  std::vector<std::vector<std::string>> plasticity;
};

/// A study as the planners build it up. Every rank plans, and must come to the same plan.
struct Study {
  Settings settings;
  std::filesystem::path data_directory;
  std::vector<int64_t> seeds;
  AnalysisKeys analysis;

  std::vector<std::pair<std::string, DataSet>> data;  ///< In the file's order.
  std::vector<Network> networks;
  std::vector<Layer> layers;  ///< All that can be analysed, data sets included.
  std::vector<Layer> nulls;   ///< Stand-ins for layers: see quantities/controls.h.
  Plan plan;

  std::vector<SharedInput> shared;       ///< From `Planner::read`, for `plan` to take.
  std::map<std::string, Digest> inputs;  ///< The checksum of each file read, by path.
  std::vector<std::string> notes;        ///< Lines for standard error, such as what was read.

  /// Whether `analysis.run` lists it.
  bool runs(const std::string& name) const;
};

/// The data set `name`, which `key` of `settings` gave; else a refusal that lists the valid names.
const DataSet& find_data(const Study& study, std::string_view name, const Settings& settings,
                         const char* key);

/// The order of planning. A planner may rely on those of earlier stages, and on no other. The names
/// of `Stage::analyses` are the valid values of `analysis.run`; others go by their own keys.
enum class Stage { inputs, unions, networks, nulls, analyses, rest };

/// Adds one kind of task to every study. Register it in that kind's file.
struct Planner {
  Stage stage = Stage::analyses;
  std::string name;
  void (*plan)(Study&) = nullptr;
  std::vector<KeyTable> tables;  ///< All that it reads.

  /// With a purpose, `abstrata NAME FILE` runs the analysis on one file. Its options are the keys
  /// of the first table.
  struct {
    std::string purpose;
    std::string example;                 ///< What follows `abstrata NAME`.
    std::vector<std::string> data_keys;  ///< Further options, from [data.NAME].
  } command;

  /// If set, reads large inputs into `Study::shared` before any planning, on one rank only.
  void (*read)(Study&) = nullptr;
};

/// By stage and name.
std::vector<Planner> all_planners();

std::vector<SharedInput> read_shared_inputs(const StudyFile& file,
                                            const std::filesystem::path& data_directory);

/// Reads the other inputs and plans every task, or refuses the study.
Study plan_study(const StudyFile& file, const std::filesystem::path& data_directory,
                 std::vector<SharedInput> shared);

/// Both steps.
Study plan_study(const StudyFile& file, const std::filesystem::path& data_directory);

}  // namespace abstrata
