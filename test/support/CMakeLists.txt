find_package(Vulkan REQUIRED)

add_executable(validation-canary validation_canary.cpp)
target_link_libraries(validation-canary PRIVATE GTest::gtest_main Vulkan::Vulkan)
set_target_properties(validation-canary PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
vkcc_add_device_test(validation-layer DRIVERS lavapipe22 lavapipe26 swiftshader
  COMMAND validation-canary)

add_library(host-grid OBJECT host_builtins.cpp host_grid.cpp)
target_include_directories(host-grid PUBLIC ${PROJECT_SOURCE_DIR}/include)

add_library(test-process STATIC process.cpp)

add_library(test-runners STATIC cuda_runner.cpp vulkan_runner.cpp)
target_link_libraries(test-runners PUBLIC vkcc::rt-vk-static)
if(CUDAToolkit_FOUND)
  target_compile_definitions(test-runners PUBLIC VKCC_BENCHMARK_CUDA)
  target_link_libraries(test-runners PUBLIC CUDA::cudart_static)
endif()
