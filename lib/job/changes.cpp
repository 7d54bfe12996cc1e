#include "job/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "core/text.h"
#include "quantities/controls.h"
#include "store/definition_text.h"
#include "store/migration.h"

namespace abstrata {
namespace {

constexpr const char* version_key = "algorithm version";

/// NaN for anything else.
double number_in(const std::string& text) {
  double number = NAN;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? number : NAN;
}

bool is_trained_network(const TaskLocation& location) {
  return std::ranges::count(location.arrays, "hidden_bias") > 0;
}

/// Whether the user gives the same files and reads them in the same way. If one counts as a
/// recording now and did not before, or the reverse, that is then the release's doing.
bool reads_the_same(const Provenance& stored, const Provenance& planned) {
  const auto is_users_doing = [](const Difference& one) {
    if (!one.before || !(one.key.starts_with("data.") || one.key.starts_with("layers.")))
      return false;
    return !one.key.ends_with(".recording") || one.after == "true" || one.after == "false";
  };
  const auto is_still_read = [&](const std::string& checksum) {
    return std::ranges::count(planned.input_checksums, checksum) > 0;
  };
  return std::ranges::all_of(stored.input_checksums, is_still_read) &&
         std::ranges::none_of(differences(stored.study, planned.study), is_users_doing);
}

/// Decides the fates of stored tasks. They must come in the file's order, each after its needs.
class FateJudge {
 public:
  FateJudge(const Index& stored, const Index& planned)
      : stored_(stored),
        planned_(planned),
        reads_the_same_(reads_the_same(stored.provenance, planned.provenance)),
        successors_(stored.tasks.size()) {
    std::map<std::string, size_t> by_group;
    for (const Entry& entry : planned.entries) by_group[entry.group] = entry.task;
    for (const Entry& entry : stored.entries) {
      const auto successor = by_group.find(entry.group);
      if (successor != by_group.end()) successors_[entry.task].push_back(successor->second);
      if (const auto control = VariantName::parse(entry.place.variant).control)
        controls_[entry.task] = *control;
    }
    for (const StoredTask& task : planned.tasks) {
      double& version = versions_[value_in(task.definition, "task")];
      version = std::max(version, number_in(value_in(task.definition, version_key)));
      inputs_.insert(value_in(task.definition, "input"));
    }
  }

  /// `namesake` is the planned task of the same digest, if there is one.
  Fate judge(size_t task, const StoredTask* namesake) {
    const StoredTask& old = stored_.tasks[task];
    if (namesake != nullptr && is_same(old, *namesake)) return Fate::kept;
    const Fate fate = is_trained_network(stored_.locations[task]) ? Fate::lost : redo(task);
    if (fate != Fate::lost) redone_[old.digest.hex()] = fate;
    mends_fits_ |= fate == Fate::mended && value_in(old.definition, "task") == "ising_fit";
    if (namesake != nullptr) void_digests_.push_back(old.digest.hex());
    return fate;
  }

 private:
  bool is_same(const StoredTask& old, const StoredTask& now) const {
    // That line changes when a default is spelt out, and the network does not.
    const auto contradicts = [](const Difference& d) {
      return d.before && d.after && d.key != "as CD";
    };
    return std::ranges::none_of(differences(old.definition, now.definition), contradicts) &&
           !void_need(old);
  }

  /// A task that `old` rests on, and whose digest has passed to another.
  std::optional<std::string> void_need(const StoredTask& old) const {
    for (const std::string& digest : void_digests_) {
      if (old.definition.find(digest) != std::string::npos) return digest;
    }
    return std::nullopt;
  }

  Fate fate_of_need(const std::string& digest) const {
    return redone_.contains(digest) ? redone_.at(digest) : Fate::lost;
  }

  Fate redo(size_t task) const {
    const StoredTask& old = stored_.tasks[task];
    if (is_outdated(old.definition)) return Fate::mended;
    if (const auto need = void_need(old)) return fate_of_need(*need);
    for (const size_t successor : successors_[task]) {
      const Fate fate =
          fate_under(differences(old.definition, planned_.tasks[successor].definition));
      if (fate != Fate::lost) return fate;
    }
    return controls_.contains(task) && !successors_[task].empty() ? fate_of(controls_.at(task))
                                                                  : Fate::lost;
  }

  /// Of a null whose input has changed, though no definition shows from what it was made.
  Fate fate_of(Control control) const {
    // It stands for a step between measured layers, so measuring one between them replaces it.
    if (control == Control::tiled) return Fate::refined;
    return control == Control::pairwise && mends_fits_ ? Fate::mended : Fate::lost;
  }

  /// A result on data that the study no longer has cannot be made again, whatever its version.
  bool is_outdated(const std::string& definition) const {
    const auto now = versions_.find(value_in(definition, "task"));
    const std::string input = value_in(definition, "input");
    return now != versions_.end() && now->second > number_in(value_in(definition, version_key)) &&
           (inputs_.contains(input) || redone_.contains(input));
  }

  Fate fate_under(const std::vector<Difference>& changed) const {
    if (reads_the_same_ && std::ranges::count(changed, "recording", &Difference::key) > 0) {
      return Fate::mended;
    }
    Fate fate = Fate::lost;
    for (const auto& [key, before, after, is_effort] : changed) {
      const bool is_raised =
          is_effort && (!before || number_in(after.value_or("")) >= number_in(*before));
      fate = is_raised ? Fate::refined : fate_of_need(before.value_or(""));
      if (fate == Fate::lost) break;
    }
    return fate;
  }

  const Index& stored_;
  const Index& planned_;
  bool reads_the_same_;
  std::vector<std::vector<size_t>> successors_;  ///< Planned in the groups of each stored task.
  std::map<std::string, double> versions_;       ///< Planned, by kind.
  std::set<std::string> inputs_;                 ///< Of the planned tasks.
  std::map<std::string, Fate> redone_;           ///< By digest.
  std::map<size_t, Control> controls_;           ///< Of the stored tasks that belong to one.
  bool mends_fits_ = false;
  std::vector<std::string> void_digests_;
};

/// The first entry of each finished task that has this fate.
std::vector<Entry> finished_with(Fate fate, const Index& stored, const Changes& changes) {
  std::vector<Entry> entries;
  std::set<size_t> seen;
  for (const Entry& entry : stored.entries) {
    if (changes.fates[entry.task] == fate && stored.tasks[entry.task].state == TaskState::done &&
        seen.insert(entry.task).second) {
      entries.push_back(entry);
    }
  }
  return entries;
}

std::string first_few(std::vector<std::string> clauses, size_t shown, std::string_view separator) {
  if (clauses.size() > shown + 1) {
    clauses[shown] = fmt::format("and {} more", clauses.size() - shown);
    clauses.resize(shown + 1);
  }
  return join(clauses, separator);
}

std::vector<std::string> clauses_of(const std::vector<Difference>& changed) {
  std::vector<std::string> clauses(changed.size());
  std::ranges::transform(changed, clauses.begin(), [](const auto& one) { return describe(one); });
  return clauses;
}

/// What to do instead, if the study asks for more in a way that starts the training over.
std::string advice_on_keeping_networks(const std::vector<Difference>& in_task) {
  if (in_task.size() == 1 && in_task[0].key == "test rows" && !in_task[0].before) {
    return ". To keep the stored networks and score the test rows on them, add test_curve = false "
           "under [training]";
  }
  const auto raised = [&](const char* key) {
    return std::ranges::find_if(in_task, [&](const Difference& one) {
      return one.key == key &&
             number_in(one.after.value_or("")) > number_in(one.before.value_or(""));
    });
  };
  if (const auto end = raised("training.extend_to"); end != in_task.end()) {
    return fmt::format(". To train on, keep that stage and add the next: extend_to = [{}, {}]",
                       *end->before, *end->after);
  }
  const auto epochs = raised("training.epochs");
  if (epochs == in_task.end()) return "";
  return fmt::format(
      ". To train on from the stored networks, keep epochs = {} and add extend_to = {} under "
      "[training]",
      *epochs->before, *epochs->after);
}

std::string explain_loss(const Entry& lost, const Index& stored, const Index& planned) {
  constexpr size_t shown = 4;
  std::vector<Difference> in_study = differences(stored.provenance.study, planned.provenance.study);
  const auto successor = std::ranges::find(planned.entries, lost.group, &Entry::group);
  if (successor == planned.entries.end()) {
    // What was only added cannot be the reason.
    std::erase_if(in_study, [](const Difference& one) { return !one.before; });
    return fmt::format("'{}' is no longer part of the study: {}", describe(lost),
                       first_few(clauses_of(in_study), shown, "; "));
  }
  std::vector<Difference> in_task =
      differences(stored.tasks[lost.task].definition, planned.tasks[successor->task].definition);
  // Another task's digest tells the user nothing, and a derived value, such as a layer's width,
  // does not name the key behind it.
  std::erase_if(in_task, [](auto& one) {
    return (one.key + ' ').starts_with("input ") || one.key == "as CD";
  });
  if (std::ranges::count(in_task, "training.extend_to", &Difference::key) > 0) {
    std::erase_if(in_task, [](auto& one) { return one.key == "training.epochs"; });
  }
  std::vector<std::string> clauses = clauses_of(in_task);
  const std::vector<std::string> wider = clauses_of(in_study);
  if (std::ranges::find_first_of(clauses, wider) == clauses.end()) {
    clauses.insert(clauses.end(), wider.begin(), wider.end());
  }
  if (clauses.empty()) clauses.emplace_back("the content of an input file has changed");
  return fmt::format("'{}' would change: {}{}", describe(lost), first_few(clauses, shown, "; "),
                     advice_on_keeping_networks(in_task));
}

/// "; seeds 1-3, 7", or nothing if the only number is 0.
std::string list_numbers(std::string_view noun, std::set<int64_t> numbers) {
  numbers.erase(0);
  if (numbers.empty()) return "";
  std::vector<std::string> runs;
  for (const int64_t first : numbers) {
    if (numbers.contains(first - 1)) continue;
    int64_t last = first;
    while (numbers.contains(last + 1)) ++last;
    runs.push_back(last == first ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return fmt::format("; {}{} {}", noun, numbers.size() > 1 ? "s" : "", first_few(runs, 8, ", "));
}

std::string list_results(const std::vector<Entry>& entries, const Index& stored) {
  struct Tally {
    size_t tasks = 0;
    double seconds = 0;
    std::set<int64_t> seeds;
    std::set<int64_t> layers;
  };
  std::map<std::string, Tally> tallies;
  for (const Entry& entry : entries) {
    Tally& tally = tallies[describe(Entry{entry.kind, {entry.place.data, entry.place.variant}})];
    ++tally.tasks;
    tally.seconds += stored.tasks[entry.task].seconds;
    tally.seeds.insert(entry.place.seed);
    tally.layers.insert(entry.place.layer);
  }
  std::vector<std::pair<std::string, Tally>> costliest(tallies.begin(), tallies.end());
  std::ranges::stable_sort(costliest, std::greater(), [](auto& row) { return row.second.seconds; });
  std::vector<std::string> lines;
  lines.reserve(costliest.size());
  for (const auto& [name, tally] : costliest) {
    lines.push_back(fmt::format("{}{}{} ({} {}, {})", name, list_numbers("seed", tally.seeds),
                                list_numbers("layer", tally.layers), tally.tasks,
                                tally.tasks == 1 ? "task" : "tasks",
                                format_duration(tally.seconds)));
  }
  return "  " + first_few(lines, 30, "\n  ");
}

}  // namespace

Changes compare(const Index& stored, const Index& planned) {
  std::map<Digest, size_t> by_digest;
  for (size_t task = 0; task < planned.tasks.size(); ++task) {
    by_digest[planned.tasks[task].digest] = task;
  }
  FateJudge judge(stored, planned);
  Changes changes;
  changes.finished_as.resize(planned.tasks.size());
  for (size_t task = 0; task < stored.tasks.size(); ++task) {
    const auto namesake = by_digest.find(current_digest(stored.tasks[task]));
    const bool has_namesake = namesake != by_digest.end();
    const Fate fate = judge.judge(task, has_namesake ? &planned.tasks[namesake->second] : nullptr);
    changes.fates.push_back(fate);
    if (fate == Fate::kept && stored.tasks[task].state == TaskState::done) {
      changes.finished_as[namesake->second] = task;
    }
    if (fate != Fate::kept && has_namesake) changes.reused_digests.push_back(namesake->first);
  }
  return changes;
}

std::string describe_redoing(const Index& stored, const Changes& changes) {
  std::vector<std::string> lines;
  for (const auto& [fate, reason] : {std::pair{Fate::mended, "this release has changed the method"},
                                     std::pair{Fate::refined, "the study asks for more effort"}}) {
    std::map<std::string, size_t> counts;
    for (const Entry& entry : finished_with(fate, stored, changes)) ++counts[entry.kind];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size());
    for (const auto& [kind, count] : counts) kinds.push_back(fmt::format("{} ({})", kind, count));
    if (!kinds.empty()) {
      lines.push_back(fmt::format("To be computed again, since {}: {}", reason, join(kinds)));
    }
  }
  return join(lines, "\n");
}

std::set<Digest> digests_as_cd(const Index& planned) {
  std::set<Digest> digests;
  for (const StoredTask& task : planned.tasks) {
    if (task.definition.find("as CD = ") == std::string::npos) continue;
    digests.insert(Digest::from_hex(value_in(task.definition, "as CD")));
  }
  // A variant of the study may say "cd" itself.
  for (const StoredTask& task : planned.tasks) digests.erase(task.digest);
  return digests;
}

std::optional<Loss> find_loss(const Index& stored, const Index& planned, const Changes& changes) {
  const std::vector<Entry> lost = finished_with(Fate::lost, stored, changes);
  if (lost.empty()) return std::nullopt;
  // Entries follow what they need, so the first that is lost is a cause, not a consequence.
  return Loss{list_results(lost, stored), explain_loss(lost.front(), stored, planned)};
}

}  // namespace abstrata
