# The accuracy sweep. docs/precision.md has its method and results.
find_package(Threads REQUIRED)
find_library(VKCC_MPFR_LIBRARY NAMES libmpfr.a mpfr REQUIRED)
find_library(VKCC_GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)

add_library(accuracy-sweep STATIC arguments.cpp functions.cpp sweep.cpp)
target_include_directories(accuracy-sweep PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_options(accuracy-sweep PUBLIC -O1 -ffp-contract=off)
target_link_libraries(accuracy-sweep
  PUBLIC fmt::fmt-header-only PRIVATE ${VKCC_MPFR_LIBRARY} ${VKCC_GMP_LIBRARY} Threads::Threads)

add_executable(vkcc-accuracy main.cpp)
target_link_libraries(vkcc-accuracy PRIVATE accuracy-sweep vkcc::rt-vk-static CLI11::CLI11)

vkcc_test_module(vkcc-accuracy kernels.cpp full.spv)
vkcc_test_module(vkcc-accuracy kernels.cpp emulated.spv --profile=baseline --float64=emulate)

set(slice --samples 2000 --exact-samples 50000)
vkcc_add_device_test(accuracy DRIVERS lavapipe22 lavapipe26
  COMMAND vkcc-accuracy ${CMAKE_CURRENT_BINARY_DIR}/full.spv ${slice})
set(baseline vkcc-accuracy ${CMAKE_CURRENT_BINARY_DIR}/emulated.spv ${slice})
vkcc_add_device_test(accuracy-baseline DRIVERS swiftshader COMMAND ${baseline} --type float)
# SwiftShader takes seconds to compile each emulated function, and crashes on the largest.
vkcc_add_device_test(accuracy-emulated DRIVERS swiftshader
  COMMAND ${baseline} --type double --only exact,exp,log,sin,cbrt)
