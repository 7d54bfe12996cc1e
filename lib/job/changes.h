#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "store/index.h"

namespace abstrata {

/// What becomes of a stored task under a study that has changed, or under another release.
enum class Fate {
  kept,
  mended,   ///< An analysis whose algorithm has a higher version now, or one that rests on such.
  refined,  ///< An analysis that is now asked for with more effort, or one that rests on such.
  lost,     ///< Anything else that the study has no place for. A network is only kept or lost.
};

struct Changes {
  std::vector<Fate> fates;  ///< Of each stored task, finished or not.
  /// For each planned task, the finished stored task that is the same.
  std::vector<std::optional<size_t>> finished_as;
  /// Digests that a planned task shares with a stored one that is not the same, as after a change
  /// of a default. What was saved under them is void.
  std::vector<Digest> reused_digests;
};

/// The one place where stored tasks are matched with planned ones. Two are the same if their
/// digests are, and their definitions agree on every key that both have.
Changes compare(const Index& stored, const Index& planned);

/// A line for the finished results that are mended, and one for those refined. Empty if none are.
std::string describe_redoing(const Index& stored, const Changes& changes);

/// The digests that networks of the default method had while CD was the default. Those of first
/// layers are right, which is enough to tell a study that relied on that.
std::set<Digest> digests_as_cd(const Index& planned);

/// Finished results that a changed study has no place for.
struct Loss {
  std::string list;   ///< A line for each kind of task and data set.
  std::string cause;  ///< The first differing key, in a sentence.
};

std::optional<Loss> find_loss(const Index& stored, const Index& planned, const Changes& changes);

}  // namespace abstrata
