# cuBLAS's API, on the BLAS's kernels and CUDA's runtime API.
add_library(cuda-vk-blas ALIAS blas-vk-blas)
vkcc_add_layer(cuda-vk USES blas SOURCES handle.cpp handle_api.cpp matrix_api.cpp vector_api.cpp)
set_target_properties(cuda-vk-cublas PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cuda-vk-cublas PRIVATE .. ${PROJECT_SOURCE_DIR}/include)

vkcc_add_cuda_library(cublas $<TARGET_OBJECTS:cuda-vk-cublas> $<TARGET_OBJECTS:blas-vk-blas>)
# Builds name this beside cuBLAS.
foreach(name libcublasLt.so libcublasLt_static.a)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${vkcc_cuda_root}/lib64/${name} CONTENT "!<arch>\n")
endforeach()
