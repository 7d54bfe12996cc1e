#include "core/checkpoint.h"

#include <algorithm>

namespace abstrata {

void Checkpoint::add(const std::string& name, Transfer transfer) {
  // A part is restored once, so that a later stage of the same name starts afresh.
  const auto part = std::ranges::find(saved_, name, &Part::name);
  if (part != saved_.end()) {
    Archive archive(std::move(part->bytes));
    saved_.erase(part);
    transfer(archive);
  }
  tracked_.emplace_back(name, std::move(transfer));
}

void Checkpoint::reach() {
  const Due action = due();
  if (action == Due::nothing) return;
  std::vector<Part> parts;
  for (const auto& [name, transfer] : tracked_) {
    Archive archive;
    transfer(archive);
    parts.push_back({name, archive.bytes()});
  }
  // Parts not yet claimed belong to an inner stage that is about to resume.
  parts.insert(parts.end(), saved_.begin(), saved_.end());
  save(parts);
  if (action == Due::stop) throw Stopped();
}

}  // namespace abstrata
