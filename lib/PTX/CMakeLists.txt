vkcc_add_layer(vkcc
  USES Support IR
  SOURCES AsyncCopies.cpp Barriers.cpp LowerPtx.cpp Machine.cpp Matrices.cpp Memory.cpp Parser.cpp
    Routines.cpp)

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/../Device/ptx.bc)
cmake_path(NORMAL_PATH bitcode)
add_dependencies(vkcc-PTX vkcc-ptx-bitcode)
set_source_files_properties(Routines.cpp PROPERTIES
  COMPILE_DEFINITIONS VKCC_PTX_BITCODE="${bitcode}" OBJECT_DEPENDS ${bitcode})
