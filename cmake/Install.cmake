include(GNUInstallDirs)

# Installed programs keep finding the MPI and HDF5 that they were built with.
set_target_properties(abstrata abstrata-summary PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS abstrata abstrata-summary)
install(
  DIRECTORY jobs
  DESTINATION ${CMAKE_INSTALL_DATADIR}/abstrata
  USE_SOURCE_PERMISSIONS
  PATTERN build.sh EXCLUDE
  PATTERN quickstart.sh EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The abstrata maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS dataset-fashion-mnist)
include(CPack)
