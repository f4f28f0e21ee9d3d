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

vkcc_add_cuda_library(curand $<TARGET_OBJECTS:cuda-vk-curand> ${kernels})
add_dependencies(vkcc-curand vkcc-curand-kernels)
add_dependencies(vkcc-curand-static vkcc-curand-kernels)
# Builds name this beside each of NVIDIA's static libraries.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${vkcc_cuda_root}/lib64/libculibos.a CONTENT "!<arch>\n")
