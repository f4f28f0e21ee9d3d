add_executable(vkcc-c++ main.cpp)
add_executable(vkcc::vkcc-c++ ALIAS vkcc-c++)
target_link_libraries(vkcc-c++ PRIVATE vkcc-compiler)
add_dependencies(vkcc-c++ vkcc-cudart-static vkcc-cudadevrt)
