cmake_minimum_required(VERSION 3.25)
project(app CXX)
find_package(vkcc 0.1 REQUIRED)

add_library(settings INTERFACE)
target_include_directories(settings SYSTEM INTERFACE "my headers" /usr/include)
target_compile_definitions(settings INTERFACE "INHERITED=(10 + 10)")

add_executable(app main.cpp)
target_link_libraries(app settings)
vkcc_add_kernels(app SOURCES answer.cpp OPTIONS -DOPTION=3 -Wall -Werror ${runtime})
