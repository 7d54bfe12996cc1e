#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "core/bit_matrix.h"
#include "core/error.h"
#include "core/random.h"

/// Skips a test that needs the public data sets where they are not at hand.
#define REQUIRE_TEST_DATA() \
  if (!std::getenv("ABSTRATA_TEST_DATA")) GTEST_SKIP() << "ABSTRATA_TEST_DATA is not set"

namespace abstrata {

inline std::filesystem::path test_data(const std::string& name) {
  return std::filesystem::path(std::getenv("ABSTRATA_TEST_DATA")) / name;
}

inline RandomKey test_key(uint64_t seed) { return RandomKey{}.with("test").with(seed); }

/// Independent bits, each 1 with `probability`.
inline BitMatrix random_bits(size_t rows, size_t columns, double probability, uint64_t seed) {
  Random random(test_key(seed));
  BitMatrix bits(rows, columns);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      bits.set(row, column, random.bernoulli(probability));
    }
  }
  return bits;
}

/// The message with which `action` refuses its input.
std::string refusal(const auto& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(not refused)";
}

}  // namespace abstrata
