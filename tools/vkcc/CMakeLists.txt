add_executable(vkcc main.cpp)
target_link_libraries(vkcc PRIVATE vkcc-compiler)
