#include "kernels/instruction_set.h"

#include <hwy/targets.h>

#include <array>
#include <cstdlib>

#include "core/error.h"

namespace abstrata {
namespace {

struct InstructionSet {
  const char* name;
  int64_t target;
};

constexpr std::array<InstructionSet, 5> known_sets{{{"avx512", HWY_AVX3_DL},
                                                    {"avx512bw", HWY_AVX3},
                                                    {"avx2", HWY_AVX2},
                                                    {"neon", HWY_NEON},
                                                    {"portable", HWY_EMU128}}};

int64_t supported_targets() {
  // Asking Highway also resets its choice, so ask once.
  static const int64_t targets = hwy::SupportedTargets() | HWY_EMU128;
  return targets;
}

void apply_limit(const std::string& name) {
  for (const InstructionSet& set : known_sets) {
    if (name != set.name) continue;
    // Better targets have lower bits.
    hwy::GetChosenTarget().Update(supported_targets() & ~(set.target - 1));
    return;
  }
  refuse("ABSTRATA_SIMD is '{}'. Unset it, or set it to avx512, avx512bw, avx2, neon or portable.",
         name);
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : known_sets) {
    if ((supported_targets() & set.target) != 0) names.emplace_back(set.name);
  }
  return names;
}

void limit_instruction_set(const std::string& name) {
  choose_instruction_set();
  apply_limit(name);
}

void choose_instruction_set() {
  [[maybe_unused]] static const bool chosen = [] {
    const char* name = std::getenv("ABSTRATA_SIMD");
    apply_limit(name == nullptr || *name == 0 ? known_sets[0].name : name);
    return true;
  }();
}

}  // namespace abstrata
