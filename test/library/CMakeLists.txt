# The parts of the kernel library that need the host: parameters, variables and whole algorithms.
set(VKCC_EXECUTABLE ${VKCC_TEST_COMPILER})
add_executable(vkcc-library-tests algorithms.cpp images.cpp matrices.cpp parameters.cpp state.cpp)
vkcc_add_kernels(vkcc-library-tests STATIC_RUNTIME
  SOURCES kernels/algorithms.cpp kernels/images.cpp kernels/matrices.cpp kernels/parameters.cpp
    kernels/state.cpp
  OPTIONS -UNDEBUG)
target_link_libraries(vkcc-library-tests PRIVATE GTest::gmock_main vkcc::blas)
target_compile_options(vkcc-library-tests PRIVATE -O1)
set_target_properties(vkcc-library-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
vkcc_add_device_test(library DRIVERS lavapipe22 lavapipe4 lavapipe26 swiftshader
  COMMAND vkcc-library-tests)

add_subdirectory(benchmark)
