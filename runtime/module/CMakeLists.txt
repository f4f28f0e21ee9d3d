vkcc_add_layer(rt-vk
  USES abi support vulkan
  SOURCES addresses.cpp execution_modes.cpp hidden_tests.cpp layout.cpp matrices.cpp
    memory_model.cpp module.cpp native_routines.cpp report.cpp shared_views.cpp spirv.cpp
    split_mads.cpp type.cpp wide_addresses.cpp)
