add_library(abstrata_command_line STATIC common/command_line.cpp common/process.cpp)
target_include_directories(abstrata_command_line PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(abstrata_command_line PUBLIC abstrata_h5 PRIVATE Boost::program_options)

file(GLOB commands CONFIGURE_DEPENDS abstrata/*.cpp)
add_library(abstrata_commands OBJECT ${commands})
target_link_libraries(abstrata_commands PUBLIC abstrata_command_line abstrata_job abstrata_report
                                               abstrata_tasks)
add_executable(abstrata)
target_link_libraries(abstrata PRIVATE abstrata_commands abstrata_report abstrata_tasks)

file(GLOB summary CONFIGURE_DEPENDS summary/*.cpp)
add_library(abstrata_summary_command OBJECT ${summary})
target_link_libraries(abstrata_summary_command PUBLIC abstrata_command_line abstrata_report)
add_executable(abstrata-summary)
target_link_libraries(abstrata-summary PRIVATE abstrata_summary_command abstrata_report)
