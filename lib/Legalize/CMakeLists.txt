vkcc_add_component(Legalize
  Atomics.cpp Caution.cpp ClampCasts.cpp Conversions.cpp Flatten.cpp Floats.cpp Grid.cpp Integers.cpp
  Intrinsics.cpp Library.cpp Operations.cpp Printf.cpp Reports.cpp ShareCalls.cpp Words.cpp)

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/../Device/device.bc)
cmake_path(NORMAL_PATH bitcode)
add_dependencies(vkcc-compiler vkcc-device-bitcode)
set_source_files_properties(Library.cpp TARGET_DIRECTORY vkcc-compiler PROPERTIES
  COMPILE_DEFINITIONS VKCC_DEVICE_BITCODE="${bitcode}" OBJECT_DEPENDS ${bitcode})
