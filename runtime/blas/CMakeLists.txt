# The BLAS's kernels, the choice among them, and vkcc::gemm.
vkcc_add_layer(blas-vk SOURCES code.cpp plan.cpp)
set_target_properties(blas-vk-blas PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(blas-vk-blas PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
set(VKCC_EXECUTABLE $<TARGET_FILE:vkcc>) # That target comes later.
vkcc_add_kernels(blas-vk-blas OPTIONS -Wno-dropped-kernel -ffp-contract=fast
  SOURCES kernels/floats.cpp kernels/general.cpp kernels/halves.cpp kernels/vectors.cpp)

add_library(blas STATIC gemm.cpp $<TARGET_OBJECTS:blas-vk-blas>)
add_library(vkcc::blas ALIAS blas)
set_target_properties(blas PROPERTIES OUTPUT_NAME vkcc-blas POSITION_INDEPENDENT_CODE ON)
target_include_directories(blas PRIVATE ..)
target_link_libraries(blas PUBLIC rt-vk)
target_compile_features(blas PUBLIC cxx_std_20)
