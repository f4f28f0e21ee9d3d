vkcc_add_layer(vkcc
  USES Support IR Frontend Driver
  SOURCES Arguments.cpp Build.cpp CudaFile.cpp CxxArguments.cpp DeviceLink.cpp Embed.cpp HostTools.cpp)
target_compile_definitions(vkcc-Nvcc PRIVATE VKCC_VERSION="${PROJECT_VERSION}")
