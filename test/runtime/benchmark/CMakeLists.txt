add_executable(vkcc-launch-benchmark main.cpp)
vkcc_add_kernels(vkcc-launch-benchmark SOURCES touch.cpp STATIC_RUNTIME)
set_target_properties(vkcc-launch-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
add_custom_target(launch-benchmark COMMAND vkcc-launch-benchmark USES_TERMINAL)

find_package(CUDAToolkit 12.8 QUIET)
if(CUDAToolkit_FOUND)
  target_sources(vkcc-launch-benchmark PRIVATE cuda.cpp)
  target_compile_definitions(vkcc-launch-benchmark PRIVATE VKCC_BENCHMARK_CUDA)
  target_link_libraries(vkcc-launch-benchmark PRIVATE CUDA::cudart_static)
  add_custom_command(OUTPUT touch.fatbin
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -x cu -O3 -arch=all-major --fatbin
            ${CMAKE_CURRENT_SOURCE_DIR}/touch.cpp -o touch.fatbin
    DEPENDS touch.cpp
    VERBATIM)
  target_sources(launch-benchmark PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/touch.fatbin)
endif()
