#include "data/containers/members.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace abstrata {
namespace {

bool could_be_matrix(const Member& member) {
  return member.extents.empty() ||
         std::ranges::count_if(member.extents, [](size_t extent) { return extent > 1; }) > 1;
}

std::string list_members(std::vector<Member> members) {
  constexpr size_t most_listed = 12;
  std::stable_partition(members.begin(), members.end(), could_be_matrix);
  std::vector<std::string> items;
  for (const Member& member : std::span(members).first(std::min(members.size(), most_listed))) {
    items.push_back(member.problem.empty()
                        ? fmt::format("/{} ({})", member.name, fmt::join(member.extents, " x "))
                        : fmt::format("/{} (which cannot be read)", member.name));
  }
  return join(items) + (members.size() > most_listed ? ", ..." : "");
}

const Member& wanted_member(const InputFile& input, const std::vector<Member>& members) {
  if (!input.member().empty()) {
    const auto named = std::ranges::find(members, input.member(), &Member::name);
    if (named != members.end()) return *named;
    refuse("{} has no array of numbers named /{}. Choose from: {}.", input.name(), input.member(),
           list_members(members));
  }
  const auto matrix = std::ranges::find_if(members, could_be_matrix);
  const Member& first = matrix == members.end() ? members[0] : *matrix;
  if (members.size() == 1 || std::ranges::count_if(members, could_be_matrix) == 1) return first;
  refuse("{} holds several arrays: {}. Name one, as in {}:/{}", input.name(), list_members(members),
         input.name(), first.name);
}

}  // namespace

size_t choose_member(const InputFile& input, const std::vector<Member>& members) {
  if (members.empty()) refuse("{} holds no array of numbers. Save one in it.", input.name());
  const Member& member = wanted_member(input, members);
  if (!member.problem.empty()) {
    refuse("{}:/{} cannot be read: {}", input.name(), member.name, member.problem);
  }
  return &member - members.data();
}

}  // namespace abstrata
