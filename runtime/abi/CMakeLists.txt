find_package(nlohmann_json REQUIRED)

add_library(vkcc-abi OBJECT reflection.cpp)
target_include_directories(vkcc-abi PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(vkcc-abi PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(vkcc-abi PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
