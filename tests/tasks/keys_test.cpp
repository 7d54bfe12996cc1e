// Goes through every declared key of every planner.

#include <fstream>
#include <map>
#include <regex>
#include <set>

#include "core/text.h"
#include "plan/selection.h"
#include "support/inputs.h"
#include "system/files.h"

namespace abstrata {
namespace {

using Identities = std::map<std::string, Digest>;  // By group.

constexpr auto keyed_study = R"(
[data.x]
source = "grey.csv"
threshold = 0.5
[data.y]
source = "grey.csv"
threshold = 0.4
[data.plain]
source = "grey.csv"
threshold = 0.5
[data.images]
source = "grey.csv"
label_file = "labels.csv"
test = "grey.csv"
test_label_file = "labels.csv"
threshold = 0.5
image_width = 5
augment = { rotate = 20, shift = 1 }
[data.joined]
union = ["x", "y"]
[data.binned]
spikes = "spikes.txt"
time_unit = "ms"
intervals = "task.txt"
[layers.stack]
files = ["grey.csv"]
blocks = 2
threshold = 0.5
[network]
layers = [22, 4]
data = ["x", "joined"]
[variant.cd]
training.method = "cd"
[analysis]
breadth = ["x", "joined"]
plasticity = [["x", "y"]]
[ising]
sizes = [3]
[spectrum]
prior = "sparse"
[sweep.s]
columns = 40
r = 0.5
s = 1
planted = "sparse"
estimators = "beta-1"
[sweep.shaped]
r = 0.5
potential = { b = -0.1 }
[assemblies.maze]
spikes = "spikes.txt"
time_unit = "ms"
task = "task.txt"
components = 2
[rate.births]
successes = 3
trials = 10
)";

/// Where in that study a planner's key is.
std::string key_in_study(const std::string& planner, const std::string& table,
                         const std::string& key) {
  const std::map<std::string, std::string> names{
      {"data", "plain"}, {"unions", "joined"},   {"spikes", "binned"}, {"layers", "stack"},
      {"sweep", "s"},    {"assemblies", "maze"}, {"rate", "births"}};
  std::string path = table + "." + key;
  if (std::set<std::string>{"rate", "final_rate", "momentum", "centred"}.contains(key) &&
      planner == "train") {
    return "variant.cd." + path;
  }
  const size_t name = path.find("NAME");
  if (name == path.npos) return path;
  if (table.ends_with("augment") || key == "labels") return path.replace(name, 4, "images");
  return path.replace(name, 4, table.ends_with("potential") ? "shaped" : names.at(planner));
}

/// Values that differ from each other and from the study's. Some may be refused.
std::vector<std::string> values_to_try(const Key& key) {
  // What no type says. One value is enough where others would give the same content.
  const std::map<std::string, std::vector<std::string>> by_name{
      {"threshold", {"0.3", "median", "random"}},
      {"keep", {"['1:4']"}},
      {"drop", {"['1:2']"}},
      {"samples", {"columns"}},
      {"header", {"true"}},
      {"rotate", {"45"}},
      {"blocks", {"3"}},
      {"extend_to", {"3000", "4000", "[3000, 4000]"}},
      {"union", {"['y', 'x']"}},
      {"time_unit", {"500Hz"}},
      {"interval_unit", {"2000Hz"}},
      {"min_rate", {"1"}},
      {"bin", {"50ms"}},
      {"image_width", {"25"}}};
  if (const auto named = by_name.find(key.name); named != by_name.end()) return named->second;
  if (key.form == Key::Form::flag) return {"true", "false"};
  std::vector<std::string> values = key.rule.words;
  if (key.form == Key::Form::integer) {
    const double least = std::max(key.rule.bounds.least, 0.0);
    for (const double more : {1, 2, 21}) values.push_back(as_toml(least + more));
  }
  if (key.form == Key::Form::real) {
    const double least = std::max(key.rule.bounds.least, 0.0);
    for (const double more : {0.125, 0.25, 30.0}) values.push_back(as_toml(least + more));
  }
  return values;
}

class DeclaredKeys : public testing::Test {
 protected:
  static void write_inputs(const std::filesystem::path& folder) {
    Random random(test_key(1));
    std::string grey;
    std::string labels;
    std::string spikes;
    for (int row = 0; row < 200; ++row) {
      for (int column = 0; column < 25; ++column) {
        grey += fmt::format("{:.3f}{}", random.uniform(), column < 24 ? ',' : '\n');
      }
      labels += fmt::format("{}\n", row % 3);
    }
    for (int spike = 0; spike < 600; ++spike) {
      spikes +=
          fmt::format("{:.1f} {}\n", 20000 * random.uniform(), spike == 0 ? 7 : spike % 6 + 1);
    }
    write_file(folder / "grey.csv", grey);
    write_file(folder / "labels.csv", labels);
    write_file(folder / "spikes.txt", spikes);
    write_file(folder / "task.txt", "0 10000\n");
  }

  static Identities identities(const std::filesystem::path& study, const std::string& change) {
    StudyFile file = StudyFile::read(study);
    std::vector<std::string> analyses;
    for (const Planner& planner : all_planners()) {
      if (planner.stage == Stage::analyses) analyses.push_back(planner.name);
    }
    // An input counts through its content, whatever measures it.
    if (change.starts_with("data.") || change.starts_with("layers.")) analyses.clear();
    file.set("analysis.run=[" + join(analyses) + "]");
    if (!change.empty()) file.set(change);
    const Plan plan = plan_study(file, study.parent_path()).plan;
    Identities found;
    for (const Entry& entry : plan.entries()) found[entry.group] = plan.digest(entry.task);
    return found;
  }

  void SetUp() override {
    write_inputs(folder.path());
    write_file(study, keyed_study);
  }

  /// The plans for the valid ones among `values_to_try`.
  std::vector<Identities> plans_for(const std::string& path, const Key& key) const {
    std::vector<Identities> plans;
    for (const std::string& value : values_to_try(key)) {
      refusal([&] { plans.push_back(identities(study, fmt::format("{}={}", path, value))); });
    }
    return plans;
  }

  static void for_each_key(const auto& check) {
    for (const Planner& planner : all_planners()) {
      for (const KeyTable& table : planner.tables) {
        for (const Key& key : table.keys)
          check(key_in_study(planner.name, table.table, key.name), key);
      }
    }
  }

  TemporaryFolder folder;
  std::filesystem::path study = folder.path() / "study.toml";
};

TEST_F(DeclaredKeys, EachThatCanChangeAResultChangesAnIdentity) {
  const Identities base = identities(study, "");
  for_each_key([&](const std::string& path, const Key& key) {
    if (key.rule.effect != Effect::result && key.rule.effect != Effect::effort) return;
    const std::vector<Identities> plans = plans_for(path, key);
    const std::set<Identities> distinct(plans.begin(), plans.end());
    EXPECT_EQ(distinct.size(), plans.size()) << "two values of " << path << " give the same tasks";
    const auto has_new_task = [&](const Identities& plan) {
      return !std::ranges::includes(base, plan);
    };
    EXPECT_TRUE(std::ranges::any_of(plans, has_new_task))
        << path << " changes no task, or needs a value in this test";
  });
}

TEST_F(DeclaredKeys, ThoseThatOnlyChooseTasksChangeNoIdentity) {
  const Identities base = identities(study, "");
  const auto expect_same = [&](const std::string& path, const Identities& plan) {
    for (const auto& [group, digest] : plan) {
      EXPECT_TRUE(!base.contains(group) || base.at(group) == digest) << path << ", " << group;
    }
  };
  for_each_key([&](const std::string& path, const Key& key) {
    if (key.rule.effect != Effect::coverage) return;
    for (const Identities& plan : plans_for(path, key)) expect_same(path, plan);
  });
  for (const char* change :
       {"hfm.layers=2", "ising.data=x", "seeds=2", "network.data=[x,y,joined]"}) {
    const Identities plan = identities(study, change);
    EXPECT_NE(plan.size(), base.size()) << change;
    expect_same(change, plan);
  }
}

TEST_F(DeclaredKeys, NoNameOrPathChangesAnIdentity) {
  const TemporaryFolder other;
  write_inputs(other.path());
  for (const char* name : {"grey.csv", "labels.csv", "spikes.txt", "task.txt"}) {
    std::filesystem::rename(other.path() / name, other.path() / fmt::format("{}2", name));
  }
  std::string text = std::regex_replace(keyed_study, std::regex(R"(\.(csv|txt))"), "$&2");
  text = std::regex_replace(
      text, std::regex(R"(\b(x|y|joined|plain|images|binned|stack|shaped|maze|births)\b)"),
      "new_$&");
  write_file(other.path() / "moved.toml", text);
  const auto digests = [](const Identities& plan) {
    std::multiset<Digest> all;
    for (const auto& [group, digest] : plan) all.insert(digest);
    return all;
  };
  EXPECT_EQ(digests(identities(other.path() / "moved.toml", "")), digests(identities(study, "")));
}

TEST_F(DeclaredKeys, TooManySeedsOrAChoiceOfAbsentOnesIsRefused) {
  EXPECT_THAT(refusal([&] { identities(study, "seeds=100000"); }),
              testing::HasSubstr("over 1000000 tasks"));
  EXPECT_THAT(refusal([&] { identities(study, "hfm.seeds=[99]"); }),
              testing::HasSubstr("selects nothing"));
}

/// What the first column of the docs' tables of keys holds, such as "prior" or "ising.prior".
std::set<std::string> documented_keys() {
  std::set<std::string> keys;
  const std::regex code("`([a-z_.]+)`");
  for (const auto& page : std::filesystem::directory_iterator(ABSTRATA_FIXTURES "/../../docs")) {
    std::ifstream lines(page.path());
    bool in_table = false;
    for (std::string line; page.is_regular_file() && std::getline(lines, line);) {
      const std::string cell = line.substr(0, line.find('|', 1));
      for (std::sregex_iterator key(cell.begin(), cell.end(), code), end; in_table && key != end;
           ++key) {
        keys.insert((*key)[1]);
      }
      in_table = line.starts_with("| Key") || (in_table && line.starts_with('|'));
    }
  }
  return keys;
}

TEST(DocumentedKeys, AreThoseThatAreDeclared) {
  std::vector<KeyTable> tables{keys_of<AnalysisKeys>(), keys_of<Selection>()};
  std::set<std::string> spellings{"seeds"};
  for (const Planner& planner : all_planners()) {
    tables.insert(tables.end(), planner.tables.begin(), planner.tables.end());
    for (const Key& key : keys_of<Selection>().keys)
      spellings.insert(planner.name + "." + key.name);
  }
  const std::set<std::string> documented = documented_keys();
  for (const KeyTable& table : tables) {
    const std::string last = table.table.substr(table.table.rfind('.') + 1);
    for (const Key& key : table.keys) {
      EXPECT_TRUE(documented.contains(key.name) || documented.contains(last + "." + key.name))
          << table.table << "." << key.name << " is in no table of keys in docs/";
      spellings.insert({key.name, last + "." + key.name});
    }
  }
  for (const std::string& key : documented)
    EXPECT_TRUE(spellings.contains(key)) << key << " is not declared";
}

}  // namespace
}  // namespace abstrata
