# Highway includes each source once for every instruction set, which a unity file would break.
set_target_properties(abstrata_kernels PROPERTIES UNITY_BUILD OFF)

# Three instruction sets keep the build short. The portable one must have 128-bit vectors, so that
# kernels can view lanes at several widths. Highway withholds it from GCC before 12.3 for a bug
# seen on other architectures; the tests hold it to the same bits as the other two.
target_compile_definitions(
  abstrata_kernels PRIVATE "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_EMU128)"
                           HWY_BROKEN_EMU128=0)
