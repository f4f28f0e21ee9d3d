add_executable(vkcc-nvcc main.cpp)
add_executable(vkcc::vkcc-nvcc ALIAS vkcc-nvcc)
target_link_libraries(vkcc-nvcc PRIVATE vkcc-compiler)
add_dependencies(vkcc-nvcc vkcc-cudart vkcc-cudart-static vkcc-cudadevrt)

# The rest of the toolkit's folder. The links are relative, so an install can copy them.
set(root ${PROJECT_BINARY_DIR}/${vkcc_cuda_root})
file(MAKE_DIRECTORY ${root}/bin ${root}/nvvm/libdevice)
file(CREATE_LINK ../../../../bin/vkcc-nvcc ${root}/bin/nvcc SYMBOLIC)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/include/vkcc/cuda/*)
list(FILTER headers EXCLUDE REGEX /cub$) # That is CCCL's place.
file(REMOVE_RECURSE ${root}/include)
file(MAKE_DIRECTORY ${root}/include)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  file(CREATE_LINK ../../../../${header} ${root}/include/${name} SYMBOLIC)
endforeach()
include(../cmake/LeftOut.cmake)
include(../cmake/Cccl.cmake)
file(WRITE ${root}/nvvm/libdevice/README "CMake looks for this folder. vkcc keeps nothing in it.\n")
