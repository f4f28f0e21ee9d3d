# vkcc-execute and the directory `modules` beside it are a bundle that needs only a Vulkan driver.
file(GLOB tests CONFIGURE_DEPENDS */*.cpp)
add_executable(vkcc-execute harness.cpp main.cpp ${tests})
target_link_libraries(vkcc-execute PRIVATE
  host-grid test-process vkcc::rt-vk-static CLI11::CLI11 fmt::fmt-header-only)
# The host is the reference, so it does just what the source says.
target_compile_options(vkcc-execute PRIVATE -O0 -UNDEBUG -ffp-contract=off)
set_target_properties(vkcc-execute PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

# These two variants are built, and not compiled by a test, because `vkcc-run --self-test` runs them.
foreach(variant O2 baseline)
  add_custom_command(OUTPUT ${variant}.compiled
    COMMAND vkcc-execute --variant ${variant} --compile-only --compiler ${vkcc_test_compiler}
            --validator ${VKCC_SPIRV_VAL}
    COMMAND ${CMAKE_COMMAND} -E touch ${variant}.compiled
    DEPENDS vkcc-execute ${vkcc_test_compiler_dependency}
    COMMENT "Compiling the execution tests as ${variant}"
    VERBATIM)
endforeach()
add_custom_target(self-test ALL DEPENDS O2.compiled baseline.compiled)
set(self_test lib/vkcc/self-test)
file(CREATE_LINK ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_BINARY_DIR}/${self_test} SYMBOLIC)
install(TARGETS vkcc-execute DESTINATION ${self_test} OPTIONAL)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules/O2 ${CMAKE_CURRENT_BINARY_DIR}/modules/baseline
  DESTINATION ${self_test}/modules OPTIONAL)

vkcc_add_device_test(execute.O2 DRIVERS lavapipe22 lavapipe26 COMMAND vkcc-execute --variant O2)
vkcc_add_device_test(execute.O2 DRIVERS lavapipe4
  COMMAND vkcc-execute --variant O2 groups/ mapping/ parallel/)
# The versions for buffers of 4 GiB and more, on small ones.
vkcc_add_device_test(execute.wide DRIVERS lavapipe26
  COMMAND ${CMAKE_COMMAND} -E env VKCC_DISABLE=small-buffers
          $<TARGET_FILE:vkcc-execute> --variant O2 basic/ calls/ control/ memory/ parallel/)
# As on AMD's and Intel's devices, where addresses have a bias and positions come from lanes.
vkcc_add_device_test(execute.biased DRIVERS lavapipe26
  COMMAND ${CMAKE_COMMAND} -E env VKCC_DISABLE=host-addresses
          $<TARGET_FILE:vkcc-execute> --variant O2 basic/ memory/ reports/)
# As on NVIDIA's, where the runtime redoes the sums of addresses, and fixes arguments.
vkcc_add_device_test(execute.like-nvidia DRIVERS lavapipe26
  COMMAND ${CMAKE_COMMAND} -E env VKCC_PROBES=wide-addresses=1 VKCC_FIX_ARGUMENTS=1
          $<TARGET_FILE:vkcc-execute> --variant O2 basic/ memory/ library/strings driver_traps)
vkcc_add_device_test(execute.by-lanes DRIVERS lavapipe26
  COMMAND ${CMAKE_COMMAND} -E env VKCC_PROBES=lane-order=0
          $<TARGET_FILE:vkcc-execute> --variant O2 subgroups:scans subgroups:shuffles)
vkcc_add_device_test(execute.baseline DRIVERS swiftshader COMMAND vkcc-execute --variant baseline)
# The longest test starts early.
set_tests_properties(execute.baseline.swiftshader PROPERTIES COST 1000)

add_test(NAME execute.O0.compile COMMAND vkcc-execute --variant O0 --compile-only
  --compiler ${vkcc_test_compiler} --validator ${VKCC_SPIRV_VAL})
set_tests_properties(execute.O0.compile PROPERTIES FIXTURES_SETUP execute.O0)
vkcc_add_device_test(execute.O0 DRIVERS lavapipe26 COMMAND vkcc-execute --variant O0)
# lavapipe 22 takes many minutes to compile the collectives' tests at -O0.
vkcc_add_device_test(execute.O0 DRIVERS lavapipe22 COMMAND
  vkcc-execute --variant O0 arithmetic/ basic/ calls/ control/ library/ memory/ parallel/ reports/)
set_tests_properties(execute.O0.lavapipe22 execute.O0.lavapipe26 PROPERTIES
  FIXTURES_REQUIRED execute.O0)
