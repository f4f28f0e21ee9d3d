vkcc_add_layer(vkcc
  USES Support
  SOURCES Access.cpp ArgumentWords.cpp Builtins.cpp Guards.cpp Library.cpp Marks.cpp Program.cpp
    Rewire.cpp Rewrite.cpp Stages.cpp Versions.cpp)

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/../Device/device.bc)
cmake_path(NORMAL_PATH bitcode)
add_dependencies(vkcc-IR vkcc-device-bitcode)
set_source_files_properties(Library.cpp PROPERTIES
  COMPILE_DEFINITIONS VKCC_DEVICE_BITCODE="${bitcode}" OBJECT_DEPENDS ${bitcode})
