find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# One test program for each folder of lib/.
foreach(library core system h5 kernels statistics data network analysis store quantities text results
                verdicts plot report schedule settings tasks job)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${library}/*.cpp)
  add_executable(test_${library} ${sources})
  target_include_directories(test_${library} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(test_${library}
                             PRIVATE ABSTRATA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
  # Tests take longer to compile than to run, unless they do sums of their own.
  if(library MATCHES "^(analysis|network|statistics)$")
    target_compile_options(test_${library} PRIVATE -O1)
  else()
    target_compile_options(test_${library} PRIVATE -O0)
  endif()
  if(ABSTRATA_SANITIZE)
    target_compile_options(test_${library} PRIVATE -g0 -fno-sanitize=all)
  endif()
  target_link_libraries(test_${library} PRIVATE abstrata_${library} abstrata_data GTest::gmock_main
                                                rapidcheck)
  set_target_properties(test_${library} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(test_${library} DISCOVERY_MODE PRE_TEST TEST_PREFIX ${library}.
                       PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 300)
endforeach()

target_link_libraries(test_system PRIVATE abstrata_command_line)

# Copies of the programs that also have the toy tasks and the analysis of docs/architecture.md.
add_executable(abstrata-toy support/toy_tasks.cpp example/task.cpp)
target_link_libraries(abstrata-toy PRIVATE abstrata_commands abstrata_report abstrata_tasks)
add_executable(abstrata-toy-summary example/topic.cpp $<TARGET_OBJECTS:abstrata_summary_command>)
target_link_libraries(abstrata-toy-summary PRIVATE abstrata_command_line abstrata_report)
foreach(program abstrata-toy abstrata-toy-summary)
  target_include_directories(${program} PRIVATE example)
endforeach()

add_library(odd_mount MODULE support/odd_mount.cpp)
set_target_properties(odd_mount PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
