# A library uses only those above it.
abstrata_library(core PUBLIC fmt::fmt PRIVATE PkgConfig::xxhash)
set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, ${CMAKE_BUILD_TYPE}")
target_compile_definitions(abstrata_core
                           PRIVATE "ABSTRATA_BUILD=\"abstrata ${PROJECT_VERSION} (${compiler})\"")

abstrata_library(system PUBLIC abstrata_core OpenMP::OpenMP_CXX Threads::Threads)

abstrata_library(h5 PUBLIC abstrata_system PRIVATE HDF5::HDF5 MPI::MPI_CXX)

abstrata_library(kernels PUBLIC abstrata_system PRIVATE hwy::hwy)
include(kernels/targets.cmake)

abstrata_library(statistics PUBLIC abstrata_core)

abstrata_library(data PUBLIC abstrata_system PRIVATE abstrata_h5 abstrata_kernels Boost::headers
                 LibArchive::LibArchive matio OpenSSL::Crypto ZLIB::ZLIB)
# Without libcurl everything builds, and `abstrata fetch` says what is missing.
if(CURL_FOUND)
  target_link_libraries(abstrata_data PRIVATE CURL::libcurl)
  target_compile_definitions(abstrata_data PUBLIC ABSTRATA_HAS_CURL)
endif()

abstrata_library(network PUBLIC abstrata_kernels abstrata_statistics)

abstrata_library(analysis PUBLIC abstrata_kernels abstrata_statistics
                 PRIVATE Boost::headers Eigen3::Eigen)

abstrata_library(store PUBLIC abstrata_h5)

abstrata_library(quantities PUBLIC abstrata_store)

abstrata_library(text PUBLIC abstrata_statistics)

abstrata_library(results PUBLIC abstrata_quantities abstrata_text
                 PRIVATE Boost::headers tomlplusplus::tomlplusplus)

abstrata_library(verdicts PUBLIC abstrata_results PRIVATE abstrata_analysis)

abstrata_library(plot PUBLIC abstrata_store abstrata_text)

# Objects, not an archive: topics register themselves, so nothing refers to their files.
abstrata_library(report OBJECT PUBLIC abstrata_plot abstrata_verdicts abstrata_analysis
                 abstrata_data PRIVATE Boost::headers)

abstrata_library(schedule PUBLIC abstrata_system PRIVATE MPI::MPI_CXX)

abstrata_library(settings PUBLIC abstrata_system PRIVATE tomlplusplus::tomlplusplus)

abstrata_library(plan PUBLIC abstrata_quantities abstrata_settings abstrata_statistics)

# Objects, not an archive: planners register themselves, so nothing refers to their files.
abstrata_library(tasks OBJECT PUBLIC abstrata_analysis abstrata_data abstrata_network abstrata_plan)

abstrata_library(job PUBLIC abstrata_plan abstrata_schedule)
