# The runtime's tests. The program and the directory `modules` beside it can be copied to a machine
# with a GPU.
option(VKCC_LIBFUZZER "Link the runtime's fuzz targets with libFuzzer; needs clang" OFF)
include(Sanitized.cmake)
find_package(Vulkan REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_package(nlohmann_json REQUIRED)
set(VKCC_EXECUTABLE ${VKCC_TEST_COMPILER})

add_custom_target(runtime-modules)
set(portable --pointers=descriptor --small-storage=words)
vkcc_test_module(runtime-modules kernels/basic.cpp modules/basic.spv --profile=baseline)
vkcc_test_module(runtime-modules kernels/constants.cpp modules/constants.spv --profile=baseline)
vkcc_test_module(runtime-modules kernels/denormals.cpp modules/denormals.spv --profile=baseline)
vkcc_test_module(runtime-modules kernels/fences.cpp modules/fences.spv --profile=baseline)
vkcc_test_module(runtime-modules kernels/linked.cpp modules/linked.spv)
vkcc_test_module(runtime-modules kernels/checked.cpp modules/checked.address.spv --check=bounds)
vkcc_test_module(runtime-modules kernels/checked.cpp modules/checked.descriptor.spv --check=bounds
  --profile=baseline)
foreach(policy native narrow emulate)
  vkcc_test_module(runtime-modules kernels/wide.cpp modules/wide.${policy}.spv ${portable} -w
    --float64=${policy} --int64=${policy})
endforeach()

# Compiled once, and linked with the runtime as it ships and with a sanitized one.
add_library(runtime-test-objects OBJECT buffers.cpp devices.cpp driver.cpp faults.cpp interop.cpp
  launches.cpp modules.cpp narrowing.cpp queues.cpp support.cpp threads.cpp vendors.cpp)
vkcc_add_kernels(runtime-test-objects SOURCES kernels/basic.cpp STATIC_RUNTIME OPTIONS -UNDEBUG)
target_include_directories(runtime-test-objects PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_options(runtime-test-objects PRIVATE -O0 -Wno-missing-field-initializers)

vkcc_add_sanitized_runtime(rt-vk-asan -fsanitize=address,undefined -fno-sanitize-recover=all
  $<$<BOOL:${VKCC_LIBFUZZER}>:-fsanitize=fuzzer-no-link> $<$<BOOL:${VKCC_LIBFUZZER}>:-O1>)
vkcc_add_sanitized_runtime(rt-vk-tsan -fsanitize=thread)

file(STRINGS driver.cpp wrapped REGEX "^WRAP")
list(TRANSFORM wrapped REPLACE "WRAP\\(([A-Za-z]+),.*" "LINKER:--wrap=\\1")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS driver.cpp)

function(vkcc_add_runtime_tests target runtime)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE ${runtime} GTest::gmock_main Vulkan::Vulkan)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  add_dependencies(${target} runtime-modules)
endfunction()
vkcc_add_runtime_tests(runtime-tests rt-vk-static $<TARGET_OBJECTS:runtime-test-objects>)
vkcc_add_runtime_tests(runtime-tests-asan rt-vk-asan $<TARGET_OBJECTS:runtime-test-objects>
  keep_drivers.cpp)
vkcc_add_runtime_tests(runtime-tests-tsan rt-vk-tsan support.cpp threads.cpp)
target_link_options(runtime-tests PRIVATE ${wrapped})
target_link_options(runtime-tests-asan PRIVATE ${wrapped})
set_target_properties(runtime-tests-tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Without this setting, a current layer's synchronization validation ignores what kernels access.
vkcc_add_device_test(runtime DRIVERS lavapipe22 lavapipe26 swiftshader
  COMMAND ${CMAKE_COMMAND} -E env VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=true
          $<TARGET_FILE:runtime-tests> --gtest_filter=-EachCall.*:Endurance.*)
# These would take minutes under the validation layer. The sanitizers find faults inside lavapipe 26.
set(unvalidated ${CMAKE_COMMAND} -E env --unset=VK_INSTANCE_LAYERS)
vkcc_add_device_test(runtime-endurance
  COMMAND ${unvalidated} $<TARGET_FILE:runtime-tests> --gtest_filter=Endurance.*)
vkcc_add_device_test(runtime-asan DRIVERS lavapipe22
  COMMAND ${unvalidated} $<TARGET_FILE:runtime-tests-asan> --gtest_filter=-Endurance.*)
vkcc_add_device_test(runtime-tsan DRIVERS lavapipe22
  COMMAND ${unvalidated} "TSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/tsan.supp'"
          $<TARGET_FILE:runtime-tests-tsan>)

add_subdirectory(benchmark)
add_subdirectory(fuzz)
