find_package(nlohmann_json REQUIRED)

vkcc_add_layer(rt-vk SOURCES reflection.cpp)
target_include_directories(rt-vk-abi PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(rt-vk-abi PRIVATE nlohmann_json::nlohmann_json)
