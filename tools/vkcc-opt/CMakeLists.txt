add_executable(vkcc-opt main.cpp)
target_link_libraries(vkcc-opt PRIVATE vkcc-compiler)
