add_executable(vkcc-opt main.cpp)
target_link_libraries(vkcc-opt PRIVATE vkcc-compiler)
set_target_properties(vkcc-opt PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${VKCC_BUILD_TESTS}>>)
