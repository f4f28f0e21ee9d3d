# cuRAND's host API, on CUDA's runtime API. vkcc-nvcc compiles its kernels.
vkcc_add_layer(cuda-vk SOURCES api.cpp)
set_target_properties(cuda-vk-curand PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cuda-vk-curand PRIVATE ${PROJECT_SOURCE_DIR}/include)

set(kernels ${CMAKE_CURRENT_BINARY_DIR}/kernels.o)
add_custom_command(OUTPUT ${kernels}
  COMMAND vkcc-nvcc -c ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o ${kernels} -O2 -std=c++20
    -I${PROJECT_SOURCE_DIR}/include -ccbin ${CMAKE_CXX_COMPILER} -Xcompiler -fPIC
    -MD -MF ${kernels}.d
  DEPENDS kernels.cu vkcc-nvcc
  DEPFILE ${kernels}.d
  COMMENT "Compiling the kernels of cuRAND"
  VERBATIM)
# Both libraries wait for this, so that they do not run the command at the same time.
add_custom_target(vkcc-curand-kernels DEPENDS ${kernels})

set(directory ${PROJECT_BINARY_DIR}/${vkcc_cuda_root}/lib64)
add_library(vkcc-curand SHARED)
add_library(vkcc-curand-static STATIC)
foreach(library vkcc-curand vkcc-curand-static)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:cuda-vk-curand> ${kernels})
  add_dependencies(${library} vkcc-curand-kernels)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME vkcc-curand LINKER_LANGUAGE CXX
    LIBRARY_OUTPUT_DIRECTORY $<1:${directory}> ARCHIVE_OUTPUT_DIRECTORY $<1:${directory}>)
endforeach()
target_link_libraries(vkcc-curand PRIVATE vkcc-cudart)
set_target_properties(vkcc-curand PROPERTIES SOVERSION 1 INSTALL_RPATH $ORIGIN)

# NVIDIA's names are linker scripts. Both take the static library, so that a program linked with
# -lcurand runs without a library path, and shares one runtime with its generators.
foreach(name libcurand.so libcurand_static.a)
  file(CONFIGURE OUTPUT ${directory}/${name}
    CONTENT "GROUP(libvkcc-curand.a libvkcc-cudart.a -l:libvulkan.so.1 -lstdc++ -lm)\n")
endforeach()
# Builds name this beside each of NVIDIA's static libraries.
file(CONFIGURE OUTPUT ${directory}/libculibos.a CONTENT "!<arch>\n")
