add_executable(vkcc-cuda-kernels launches.cpp main.cpp)
target_link_libraries(vkcc-cuda-kernels PRIVATE test-runners CLI11::CLI11 fmt::fmt-header-only)
target_compile_definitions(vkcc-cuda-kernels PRIVATE VKCC_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}"
  VKCC_HAS_CCCL=$<BOOL:${VKCC_CCCL_PREFIX}>)
target_compile_options(vkcc-cuda-kernels PRIVATE -O0)
set_target_properties(vkcc-cuda-kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

add_custom_target(cuda-kernel-modules ALL)
add_custom_target(cuda-kernel-cubins)
file(GLOB sources CONFIGURE_DEPENDS kernels/*.cu)
if(NOT VKCC_CCCL_PREFIX)
  list(FILTER sources EXCLUDE REGEX "/cub\\.cu$")
endif()
foreach(source ${sources})
  cmake_path(GET source STEM name)
  vkcc_test_module(cuda-kernel-modules ${source} modules/${name}.spv)
  if(NOT name STREQUAL wide_atomics) # They cannot be emulated.
    vkcc_test_module(cuda-kernel-modules ${source} modules/${name}.baseline.spv --profile=baseline)
  endif()
  vkcc_nvcc_module(cuda-kernel-cubins ${source} modules/${name}.cubin --expt-relaxed-constexpr -w)
endforeach()

vkcc_add_device_test(cuda-kernels DRIVERS lavapipe22 lavapipe26 COMMAND vkcc-cuda-kernels)
vkcc_add_device_test(cuda-kernels DRIVERS swiftshader
  COMMAND vkcc-cuda-kernels --suffix .baseline.spv)
