#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "plan/layer.h"
#include "plan/plan.h"
#include "settings/settings.h"
#include "settings/study_file.h"

namespace abstrata {

/// A study as the planners build it up. Every rank plans, and must come to the same plan.
struct Study {
  Settings settings;
  std::filesystem::path data_directory;
  std::vector<int64_t> seeds;
  std::vector<std::string> analyses;  ///< `analysis.run`.

  std::vector<std::pair<std::string, DataSet>> data;  ///< In the file's order.
  std::vector<Network> networks;
  std::vector<Layer> layers;  ///< All that can be analysed, data sets included.
  Plan plan;

  std::map<std::string, Digest> inputs;  ///< The checksum of each file read, by path.
  std::vector<std::string> notes;        ///< Lines for standard error, such as what was read.
};

/// The data set `name`, which `key` of `settings` gave; else a refusal that lists the valid names.
const DataSet& find_data(const Study& study, std::string_view name, const Settings& settings,
                         const char* key);

/// Which places an analysis covers: the keys `data`, `variants`, `seeds` and `layers` of the table
/// that has its name. What they leave unsaid is covered.
class Selection {
 public:
  Selection(const Study& study, const std::string& analysis);
  bool covers(const Place& place) const;
  bool lists_layers() const { return !layers_.empty(); }

 private:
  std::vector<std::string> data_;
  std::vector<std::string> variants_;
  std::vector<int64_t> seeds_;
  std::vector<int64_t> layers_;
};

enum class Measures {
  bits_of_layers,  ///< Refuses real values. Covers a data set only if that has no network, or if
                   ///< `layers` lists 0.
  any_matrix,      ///< Covers real values and data sets too.
};

/// The layers that `analysis` is to measure: none unless it is in `analysis.run`.
std::vector<Layer> layers_to_measure(const Study& study, const std::string& analysis,
                                     Measures measures);

/// Adds one kind of task to every study. Define one at namespace scope in that kind's file:
///
///     const Planner hfm_planner(Stage::analysis, "hfm", plan_hfm);
///
/// All planners are called, by stage and then by name. The names of `Stage::analysis` are the
/// valid values of `analysis.run`; other stages decide from their own keys.
enum class Stage { data, networks, analysis, other };

struct Planner {
  Planner(Stage planner_stage, const char* planner_name, void (*planner)(Study&)) noexcept;

  Stage stage;
  const char* name;
  void (*plan)(Study&);
  const Planner* earlier;
};

/// Reads the inputs and plans every task, or refuses the study.
Study plan_study(const StudyFile& file, const std::filesystem::path& data_directory);

}  // namespace abstrata
