# The compilers and vkcc-opt need LLVM; the other tools only the runtime.
file(GLOB tools CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM tools REPLACE "/CMakeLists.txt$" "")
if(NOT VKCC_BUILD_COMPILER)
  list(REMOVE_ITEM tools vkcc vkcc-c++ vkcc-nvcc vkcc-opt demo)
endif()
foreach(tool IN LISTS tools)
  add_subdirectory(${tool})
endforeach()
