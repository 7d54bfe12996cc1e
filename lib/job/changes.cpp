#include "job/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "core/text.h"
#include "store/migration.h"

namespace abstrata {
namespace {

using KeyValues = std::map<std::string, std::string>;

/// Reads lines of `key = value`, under `[table]` headings if there are any.
KeyValues key_values(const std::string& text) {
  KeyValues values;
  std::istringstream lines(text);
  std::string table;
  for (std::string line; std::getline(lines, line);) {
    const size_t equals = line.find(" = ");
    if (line.starts_with('[')) {
      table = line.substr(1, line.size() - 2) + ".";
    } else if (equals != std::string::npos) {
      values[table + line.substr(0, equals)] = line.substr(equals + 3);
    }
  }
  return values;
}

/// A clause for each key whose value differs.
std::vector<std::string> differences(const std::string& before, const std::string& after) {
  const KeyValues old_values = key_values(before);
  const KeyValues new_values = key_values(after);
  std::vector<std::string> clauses;
  for (const auto& [key, value] : old_values) {
    const auto now = new_values.find(key);
    if (now == new_values.end()) {
      clauses.push_back(fmt::format("{} was {} and is gone", key, value));
    } else if (now->second != value) {
      clauses.push_back(fmt::format("{} was {} and is now {}", key, value, now->second));
    }
  }
  for (const auto& [key, value] : new_values) {
    if (!old_values.contains(key)) clauses.push_back(fmt::format("{} is now {}", key, value));
  }
  return clauses;
}

std::string first_few(std::vector<std::string> clauses) {
  constexpr size_t shown = 4;
  if (clauses.size() > shown) {
    clauses[shown] = fmt::format("and {} more", clauses.size() - shown);
    clauses.resize(shown + 1);
  }
  return join(clauses, "; ");
}

std::string explain_loss(const Entry& lost, const Index& stored, const Index& planned) {
  std::vector<std::string> in_study =
      differences(stored.provenance.study, planned.provenance.study);
  const auto successor = std::ranges::find(planned.entries, lost.group, &Entry::group);
  if (successor == planned.entries.end()) {
    // What was only added cannot be the reason.
    std::erase_if(in_study, [](auto& clause) { return clause.find(" was ") == std::string::npos; });
    return fmt::format("'{}' is no longer part of the study: {}", describe(lost),
                       first_few(in_study));
  }
  std::vector<std::string> in_task =
      differences(stored.tasks[lost.task].definition, planned.tasks[successor->task].definition);
  // Another task's digest tells the user nothing, and a derived value, such as a layer's width,
  // does not name the key behind it.
  std::erase_if(in_task, [](const std::string& clause) { return clause.starts_with("input "); });
  if (std::ranges::find_first_of(in_task, in_study) == in_task.end()) {
    in_task.insert(in_task.end(), in_study.begin(), in_study.end());
  }
  if (in_task.empty()) in_task.emplace_back("the content of an input file has changed");
  return fmt::format("'{}' would change: {}", describe(lost), first_few(in_task));
}

}  // namespace

std::optional<Loss> find_loss(const Index& stored, const Index& planned) {
  std::set<Digest> kept;
  for (const StoredTask& task : planned.tasks) kept.insert(task.digest);
  Loss loss;
  // Entries follow what they need, so the first that is lost is a cause, not a consequence.
  for (const Entry& entry : stored.entries) {
    const StoredTask& task = stored.tasks[entry.task];
    if (task.state != TaskState::done || !kept.insert(current_digest(task)).second) continue;
    if (loss.tasks++ == 0) loss.cause = explain_loss(entry, stored, planned);
    loss.seconds += task.seconds;
  }
  return loss.tasks > 0 ? std::optional(loss) : std::nullopt;
}

}  // namespace abstrata
