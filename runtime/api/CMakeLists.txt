vkcc_add_layer(rt-vk
  USES abi support vulkan module exec
  SOURCES buffer.cpp device.cpp image.cpp module.cpp)
