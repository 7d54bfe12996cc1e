#pragma once

#include <gtest/gtest.h>

#include "kernels/instruction_set.h"

namespace abstrata {

/// Calls `check()` with the kernels held to each instruction set that this CPU has.
void on_each_instruction_set(const auto& check) {
  for (const std::string& name : instruction_sets()) {
    SCOPED_TRACE(name);
    limit_instruction_set(name);
    check();
  }
  limit_instruction_set("avx512");
}

/// Expects `compute()` to give the same value on each of them.
void expect_same_on_each_instruction_set(const auto& compute) {
  const auto expected = compute();
  on_each_instruction_set([&] { EXPECT_TRUE(compute() == expected); });
}

}  // namespace abstrata
