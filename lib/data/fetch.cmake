find_package(ZLIB REQUIRED)
target_link_libraries(abstrata_data PRIVATE ZLIB::ZLIB)

# Without libcurl everything builds, and `abstrata fetch` says what is missing.
if(CURL_FOUND)
  target_link_libraries(abstrata_data PRIVATE CURL::libcurl)
  target_compile_definitions(abstrata_data PUBLIC ABSTRATA_HAS_CURL)
endif()
