# vkcc-benchmark and the directory `modules` beside it can be copied to a machine with a GPU.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
add_executable(vkcc-benchmark cuda_runner.cpp main.cpp vulkan_runner.cpp ${kernels})
target_link_libraries(vkcc-benchmark PRIVATE vkcc::rt-vk-static CLI11::CLI11 fmt::fmt-header-only)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_custom_target(benchmark-modules ALL)
foreach(source ${kernels})
  cmake_path(GET source STEM name)
  vkcc_test_module(benchmark-modules ${source} modules/${name}.spv)
endforeach()
vkcc_test_module(benchmark-modules kernels/triad_double.cpp modules/triad_double.mode.spv
  --float64=narrow)
vkcc_test_module(benchmark-modules kernels/matmul_size_t.cpp modules/matmul_size_t.mode.spv
  --int64=emulate)

add_custom_target(benchmark COMMAND vkcc-benchmark USES_TERMINAL)
add_dependencies(benchmark benchmark-modules)

# 12.8 is the first CUDA runtime that loads a module from a file.
find_package(CUDAToolkit 12.8 QUIET)
if(CUDAToolkit_FOUND)
  set(VKCC_BENCHMARK_CUDA_ARCH native CACHE STRING "nvcc's -arch for the benchmarks")
  target_compile_definitions(vkcc-benchmark PRIVATE VKCC_BENCHMARK_CUDA)
  target_link_libraries(vkcc-benchmark PRIVATE CUDA::cudart_static)
  add_custom_target(benchmark-cuda-modules)
  add_dependencies(benchmark benchmark-cuda-modules)
  foreach(source ${kernels})
    cmake_path(GET source STEM name)
    add_custom_command(OUTPUT modules/${name}.fatbin
      COMMAND ${CMAKE_COMMAND} -E make_directory modules
      COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -x cu -std=c++20 -O3 -arch=${VKCC_BENCHMARK_CUDA_ARCH}
              --fatbin ${source} -o modules/${name}.fatbin
      DEPENDS ${source} benchmark.hpp
      VERBATIM)
    target_sources(benchmark-cuda-modules PRIVATE
      ${CMAKE_CURRENT_BINARY_DIR}/modules/${name}.fatbin)
  endforeach()
endif()

add_executable(vkcc-compile-time compile_time.cpp)
target_link_libraries(vkcc-compile-time PRIVATE test-process fmt::fmt)
target_compile_definitions(vkcc-compile-time PRIVATE VKCC_COMPILER="${vkcc_test_compiler}")

set_target_properties(vkcc-benchmark vkcc-compile-time PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

vkcc_add_device_test(benchmarks DRIVERS lavapipe lavapipe26 COMMAND vkcc-benchmark --check)
