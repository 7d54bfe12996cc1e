#pragma once

#include <string>
#include <vector>

namespace abstrata {

/// Those of "avx512" (from Ice Lake and Zen 4 on), "avx512bw" (Skylake), "avx2", "neon" and
/// "portable" that this CPU has, best first.
std::vector<std::string> instruction_sets();

/// Holds the kernels to `name` or, if the CPU lacks it, to the best one below it. No kernel may be
/// running.
void limit_instruction_set(const std::string& name);

/// Applies $ABSTRATA_SIMD as that limit, the first time that it is called.
void choose_instruction_set();

}  // namespace abstrata

/// The version of a function, exported with HWY_EXPORT, for the instruction set in use.
#define ABSTRATA_DISPATCH(function) (choose_instruction_set(), HWY_DYNAMIC_DISPATCH(function))
