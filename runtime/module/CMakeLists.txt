vkcc_add_layer(rt-vk
  USES abi support vulkan
  SOURCES execution_modes.cpp layout.cpp masked_loads.cpp module.cpp report.cpp spirv.cpp
    split_mads.cpp type.cpp)
