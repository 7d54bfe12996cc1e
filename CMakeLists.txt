cmake_minimum_required(VERSION 3.22)
project(
  abstrata
  VERSION 0.3.0
  DESCRIPTION "Measures how representations change with depth"
  LANGUAGES C CXX)

option(ABSTRATA_TESTS "Build the tests (GoogleTest, RapidCheck, pytest)" OFF)
option(ABSTRATA_BENCHMARKS "Build the benchmarks (Google Benchmark)" OFF)
option(ABSTRATA_WERROR "Treat compiler warnings as errors" OFF)
option(ABSTRATA_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Compiler)
include(Dependencies)
include(Targets)

add_subdirectory(lib)
add_subdirectory(apps)
include(Install)
if(ABSTRATA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ABSTRATA_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()
