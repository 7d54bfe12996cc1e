# Highway includes each source once for every instruction set, which a unity file would break.
set_target_properties(abstrata_kernels PROPERTIES UNITY_BUILD OFF)

# Few instruction sets keep the build short: AVX-512 with and without its later bit instructions,
# AVX2, Arm's NEON, and a portable one. That one must have 128-bit vectors, so that kernels can view
# lanes at several widths. Highway withholds it from GCC before 12.3 for a bug seen on other
# architectures; the tests hold it to the same bits as the others.
target_compile_definitions(
  abstrata_kernels
  PRIVATE "HWY_DISABLED_TARGETS=~(HWY_AVX3_DL|HWY_AVX3|HWY_AVX2|HWY_NEON|HWY_EMU128)"
          HWY_WANT_AVX3_DL HWY_BROKEN_EMU128=0 HWY_COMPILE_ALL_ATTAINABLE)

# Highway marks its NEON functions as needing AES, which implicit constructors would then lack. The
# compiler uses no such instruction unasked, and a CPU without them gets the portable kernels.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  target_compile_options(abstrata_kernels PRIVATE -march=armv8-a+crypto)
endif()

# Under the sanitizers only this machine's best set, and inlined: otherwise they take minutes.
if(ABSTRATA_SANITIZE)
  target_compile_options(abstrata_kernels PRIVATE -O1 -march=native -DHWY_COMPILE_ONLY_STATIC)
endif()
