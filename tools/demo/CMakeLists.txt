# The host side of `tools/dev demo`; run.sh compiles the kernel.
add_executable(vkcc-demo main.cpp)
target_link_libraries(vkcc-demo PRIVATE vkcc::rt-vk fmt::fmt)
if(NOT VKCC_BUILD_TESTS)
  set_target_properties(vkcc-demo PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
