add_executable(vkcc-fuzz
  batch.cpp expressions.cpp main.cpp memory.cpp scalar_program.cpp subgroup_program.cpp
  warp_program.cpp)
target_link_libraries(vkcc-fuzz PRIVATE
  host-grid test-process vkcc::rt-vk-static CLI11::CLI11 fmt::fmt-header-only ${CMAKE_DL_LIBS})
target_compile_definitions(vkcc-fuzz PRIVATE
  VKCC_COMPILER="${vkcc_test_compiler}"
  VKCC_HOST_COMPILER="${CMAKE_CXX_COMPILER}"
  VKCC_INCLUDE="${PROJECT_SOURCE_DIR}/include"
  VKCC_FUZZ_PRELUDE="${CMAKE_CURRENT_SOURCE_DIR}/prelude.hpp")
# The time goes into the compilers and the driver.
target_compile_options(vkcc-fuzz PRIVATE -O0)
# The programs that it loads call its built-ins.
set_target_properties(vkcc-fuzz PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY .)

function(vkcc_add_fuzz_slice mode driver first count)
  vkcc_add_device_test(fuzz.${mode} DRIVERS ${driver}
    COMMAND vkcc-fuzz --mode ${mode} --first ${first} --count ${count} --reduce 0
            --validator ${VKCC_SPIRV_VAL})
endfunction()

vkcc_add_fuzz_slice(default lavapipe22 1 50)
vkcc_add_fuzz_slice(default lavapipe26 51 25)
vkcc_add_fuzz_slice(short-warps warps8 1 15)
vkcc_add_fuzz_slice(O0 lavapipe22 101 20)
vkcc_add_fuzz_slice(emulate swiftshader 1 20)
vkcc_add_fuzz_slice(narrow-int64 lavapipe 1 20)
vkcc_add_fuzz_slice(narrow-float64 lavapipe 1 20)
vkcc_add_fuzz_slice(narrow-both lavapipe 21 20)

# NVIDIA's driver gets each of these wrong without a workaround; see docs/architecture.md.
foreach(seed 201931 205948 400149 1003482 3009447)
  vkcc_add_device_test(fuzz.${seed} DRIVERS lavapipe26
    COMMAND vkcc-fuzz --first ${seed} --count 1 --reduce 0 --directory ${seed})
endforeach()

# This one gives a wrong result with NVIDIA's own division of doubles; see docs/architecture.md.
vkcc_add_device_test(fuzz.4016954 DRIVERS lavapipe26
  COMMAND vkcc-fuzz --first 4016954 --count 1 --reduce 0 --directory 4016954)

# LLVM makes 128-bit integers of vectors in these.
foreach(seed 1003507 1004348)
  vkcc_add_device_test(fuzz.${seed} DRIVERS lavapipe26
    COMMAND vkcc-fuzz --first ${seed} --count 1 --reduce 0 --directory ${seed})
endforeach()

# In this program the driver would test an integer as a float.
vkcc_add_device_test(fuzz.flushed-integer DRIVERS lavapipe26
  COMMAND vkcc-fuzz --first 4029072 --count 1 --reduce 0 --directory flushed-integer)

# In this program the driver finds an address to be a constant, and no lane loads from it.
vkcc_add_device_test(fuzz.constant-address DRIVERS lavapipe26
  COMMAND vkcc-fuzz --first 130734 --count 1 --reduce 0 --directory constant-address)
