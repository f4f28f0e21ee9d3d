add_executable(vkcc-run advice.cpp argument.cpp convert.cpp disk.cpp element.cpp files.cpp
  formats.cpp input.cpp main.cpp mapping.cpp npy.cpp report.cpp timing.cpp variables.cpp)
add_executable(vkcc::vkcc-run ALIAS vkcc-run)
target_include_directories(vkcc-run PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(vkcc-run PRIVATE VKCC_VERSION="${PROJECT_VERSION}")
# One file that can be copied to any machine with a Vulkan driver.
target_link_libraries(vkcc-run PRIVATE vkcc::rt-vk-static CLI11::CLI11 fmt::fmt-header-only)
