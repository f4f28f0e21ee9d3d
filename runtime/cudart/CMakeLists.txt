# CUDA's runtime API, on librt-vk's public one. Both libraries have librt-vk inside, so a program
# needs nothing more than the Vulkan loader.
vkcc_add_layer(cuda-vk
  SOURCES capture.cpp copy.cpp copy_api.cpp device.cpp device_api.cpp error.cpp graph.cpp
    graph_api.cpp launch.cpp memory.cpp memory_api.cpp per_thread.cpp pool_api.cpp registry.cpp
    stream.cpp stream_api.cpp new_stream_api.cpp work.cpp
    array.cpp array_api.cpp array_copy_api.cpp sampled_copies.cpp texture.cpp texture_api.cpp
    texture_memory.cpp)
# Its symbols stay visible in the static library. Where several parts of a process link that, the
# loader then gives them one runtime.
set_target_properties(cuda-vk-cudart PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cuda-vk-cudart PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_compile_options(cuda-vk-cudart PRIVATE -Wno-missing-field-initializers)

add_library(vkcc-cudart SHARED)
add_library(vkcc-cudart-static STATIC)
foreach(library vkcc-cudart vkcc-cudart-static)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:cuda-vk-cudart> ${objects})
  target_link_libraries(${library} PRIVATE Vulkan::Vulkan Threads::Threads)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME vkcc-cudart LINKER_LANGUAGE CXX)
endforeach()
set_target_properties(vkcc-cudart PROPERTIES SOVERSION 1)
# A single-source program registers its kernels here too.
add_library(vkcc::vkcc-cudart-static ALIAS vkcc-cudart-static)
target_include_directories(vkcc-cudart-static INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

# Every CUDA build links a library of this name.
add_library(vkcc-cudadevrt STATIC openmp.cpp)
set_target_properties(vkcc-cudadevrt PROPERTIES OUTPUT_NAME cudadevrt POSITION_INDEPENDENT_CODE ON)

set(directory ${PROJECT_BINARY_DIR}/${vkcc_cuda_root}/lib64)
set_target_properties(vkcc-cudart vkcc-cudart-static vkcc-cudadevrt PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY $<1:${directory}> ARCHIVE_OUTPUT_DIRECTORY $<1:${directory}>)
# The soname is our own, so a program never loads NVIDIA's library. The static one is a linker
# script, since builds do not know what else it needs.
file(MAKE_DIRECTORY ${directory})
file(CREATE_LINK libvkcc-cudart.so.1 ${directory}/libcudart.so SYMBOLIC)
file(CONFIGURE OUTPUT ${directory}/libcudart_static.a
  CONTENT "GROUP(libvkcc-cudart.a -l:libvulkan.so.1 -lstdc++ -lm -lpthread)\n")
