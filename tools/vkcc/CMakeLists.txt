add_executable(vkcc main.cpp)
add_executable(vkcc::vkcc ALIAS vkcc)
target_link_libraries(vkcc PRIVATE vkcc-compiler)
