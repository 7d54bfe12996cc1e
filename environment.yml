# Everything needed to build and run abstrata without root. See docs/installing.md.
name: abstrata
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - openmpi >=5
  - hdf5 * mpi_openmpi_*
  - eigen
  - libboost-devel
  - libhwy
  - tomlplusplus
  - fmt
  - xxhash
  - libarchive
  - zlib
  - libmatio
  - openssl
  - libcurl
  - gnuplot
