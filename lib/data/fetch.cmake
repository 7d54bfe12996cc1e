find_package(ZLIB REQUIRED)
target_link_libraries(abstrata_data PRIVATE ZLIB::ZLIB)
