# Against an installed vkcc: cmake -S docs/examples -B examples && cmake --build examples
cmake_minimum_required(VERSION 3.25)
project(vkcc-examples C CXX)
if(NOT TARGET vkcc::rt-vk)
  find_package(vkcc REQUIRED)
endif()
if(NOT VKCC_EXECUTABLE)
  set(VKCC_EXECUTABLE $<TARGET_FILE:vkcc::vkcc>)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(picture picture/main.cpp)
vkcc_add_kernels(picture SOURCES picture/newton.cpp)

add_executable(ranking ranking/main.cpp)
vkcc_add_kernels(ranking SOURCES ranking/ranking.cpp)

add_executable(porting porting/main.cpp)
vkcc_add_kernels(porting
  SOURCES porting/alpaka.cpp porting/numba.cpp porting/sycl.cpp porting/xpu.cpp)

foreach(program group-sums transpose)
  add_executable(${program} porting/${program}.cpp)
  vkcc_single_source(${program})
endforeach()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_executable(mpi-stencil mpi-stencil/main.cpp)
  target_link_libraries(mpi-stencil PRIVATE MPI::MPI_CXX)
  vkcc_add_kernels(mpi-stencil SOURCES mpi-stencil/heat.cpp)
endif()

# The other two load this file when they run.
add_custom_command(OUTPUT saxpy.spv
  COMMAND ${VKCC_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/saxpy.cpp --profile=baseline -o saxpy.spv
  DEPENDS saxpy.cpp ${VKCC_EXECUTABLE}
  VERBATIM)
add_custom_target(saxpy-module ALL DEPENDS saxpy.spv)

add_executable(saxpy-c c/main.c)
target_link_libraries(saxpy-c PRIVATE vkcc::rt-vk)

find_package(Vulkan QUIET)
find_package(nlohmann_json QUIET)
if(Vulkan_FOUND AND nlohmann_json_FOUND)
  add_executable(plain-vulkan plain-vulkan/main.cpp)
  target_compile_features(plain-vulkan PRIVATE cxx_std_20)
  target_compile_options(plain-vulkan PRIVATE -Wno-missing-field-initializers)
  target_link_libraries(plain-vulkan PRIVATE Vulkan::Vulkan nlohmann_json::nlohmann_json)
endif()
