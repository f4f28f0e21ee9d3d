# lib/Device, built for the host. test/accuracy tries the same code on devices.
set(library ${PROJECT_SOURCE_DIR}/lib/Device)
add_executable(device-library-test driver_model.cpp emulation_test.cpp host_test.cpp math_test.cpp
  ${library}/Exact.cpp ${library}/Float16.cpp ${library}/Float64.cpp ${library}/Int64.cpp)
target_include_directories(device-library-test PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(device-library-test PRIVATE accuracy-sweep GTest::gtest_main)
set_target_properties(device-library-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
add_test(NAME device-library COMMAND device-library-test --gtest_brief=1)
