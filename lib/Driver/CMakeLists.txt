vkcc_add_layer(vkcc
  USES Support IR PTX Calls Narrowing Checks Optimize Memory Legalize Control SPIRV Frontend
  SOURCES CommandLine.cpp Compile.cpp Driver.cpp Guard.cpp HeaderWriter.cpp Link.cpp
    OutputFiles.cpp Pipeline.cpp Profiles.cpp ResourceUsage.cpp Warnings.cpp)
target_compile_definitions(vkcc-Driver PRIVATE VKCC_VERSION="${PROJECT_VERSION}")
