find_package(benchmark REQUIRED)

# Each NAME.cpp here is the program bench_NAME, built on request: `cmake --build build -t benchmarks`.
add_custom_target(benchmarks)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(bench_${name} PRIVATE abstrata_command_line abstrata_tasks benchmark::benchmark)
  add_dependencies(benchmarks bench_${name})
endforeach()

# This one has a kernel of its own, built for the same instruction sets as the others.
target_link_libraries(bench_training_limit PRIVATE hwy::hwy)
target_compile_definitions(bench_training_limit
                           PRIVATE $<TARGET_PROPERTY:abstrata_kernels,COMPILE_DEFINITIONS>)
set_target_properties(bench_training_limit PROPERTIES UNITY_BUILD OFF)
