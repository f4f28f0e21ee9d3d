vkcc_add_layer(rt-vk
  USES abi support vulkan
  SOURCES addresses.cpp execution_modes.cpp layout.cpp module.cpp report.cpp spirv.cpp
    split_mads.cpp type.cpp)
