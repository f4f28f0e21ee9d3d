# vkcc-benchmark and the directory `modules` beside it can be copied to a machine with a GPU.
add_executable(vkcc-benchmark chart.cpp compute_bound.cpp main.cpp memory_bound.cpp)
target_link_libraries(vkcc-benchmark PRIVATE test-runners CLI11::CLI11 fmt::fmt-header-only)
set_source_files_properties(chart.cpp main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_custom_target(benchmark-modules ALL)
add_custom_target(benchmark-cuda-modules)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
foreach(source ${kernels})
  cmake_path(GET source STEM name)
  vkcc_test_module(benchmark-modules ${source} modules/${name}.spv)
  vkcc_test_module(benchmark-modules ${source} modules/${name}.fast.spv -ffast-math)
  vkcc_nvcc_module(benchmark-cuda-modules ${source} modules/${name}.cubin)
  vkcc_nvcc_module(benchmark-cuda-modules ${source} modules/${name}.fast.cubin --use_fast_math)
endforeach()
vkcc_test_module(benchmark-modules kernels/triad_double.cu modules/triad_double.mode.spv
  --float64=narrow)
vkcc_test_module(benchmark-modules kernels/matmul_size_t.cu modules/matmul_size_t.mode.spv
  --int64=emulate)

add_custom_target(benchmark COMMAND vkcc-benchmark --chart speed.svg USES_TERMINAL)
add_dependencies(benchmark benchmark-modules benchmark-cuda-modules)

add_executable(vkcc-compile-time compile_time.cpp)
target_link_libraries(vkcc-compile-time PRIVATE test-process fmt::fmt)
target_compile_definitions(vkcc-compile-time PRIVATE VKCC_COMPILER="${vkcc_test_compiler}"
  VKCC_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}" VKCC_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")

set_target_properties(vkcc-benchmark vkcc-compile-time PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

vkcc_add_device_test(benchmarks DRIVERS lavapipe22 lavapipe26 COMMAND vkcc-benchmark --check)
