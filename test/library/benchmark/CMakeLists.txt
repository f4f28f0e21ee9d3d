# Times the device-wide algorithms against CUB's, and the abstractions against a plain kernel.
add_executable(vkcc-library-benchmark EXCLUDE_FROM_ALL main.cpp)
vkcc_test_module(vkcc-library-benchmark kernels.cpp library.spv)
target_link_libraries(vkcc-library-benchmark PRIVATE test-runners fmt::fmt-header-only)
set_target_properties(vkcc-library-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
if(CUDAToolkit_FOUND)
  add_custom_command(OUTPUT cub.o
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O3 -arch=${VKCC_BENCHMARK_CUDA_ARCH}
            -c ${CMAKE_CURRENT_SOURCE_DIR}/cub.cu -o cub.o
    DEPENDS cub.cu cub.hpp
    VERBATIM)
  target_sources(vkcc-library-benchmark PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/cub.o)
endif()
add_custom_target(library-benchmark COMMAND vkcc-library-benchmark USES_TERMINAL)
