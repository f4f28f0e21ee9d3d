vkcc_add_component(Driver
  CommandLine.cpp Compile.cpp Driver.cpp HeaderWriter.cpp OutputFiles.cpp Pipeline.cpp Profiles.cpp Warnings.cpp)
target_compile_definitions(vkcc-compiler PRIVATE VKCC_VERSION="${PROJECT_VERSION}")
