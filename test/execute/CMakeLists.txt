# vkcc-execute and the directory `modules` beside it are a bundle that needs only a Vulkan driver.
file(GLOB tests CONFIGURE_DEPENDS */*.cpp)
add_executable(vkcc-execute harness.cpp main.cpp ${tests})
target_link_libraries(vkcc-execute PRIVATE
  host-grid test-process vkcc::rt-vk-static CLI11::CLI11 fmt::fmt-header-only)
# The host is the reference, so it does just what the source says.
target_compile_options(vkcc-execute PRIVATE -O0 -UNDEBUG -ffp-contract=off)
set_target_properties(vkcc-execute PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

add_custom_target(execute-bundle
  COMMAND vkcc-execute --compile-only --compiler ${vkcc_test_compiler}
  DEPENDS ${vkcc_test_compiler_dependency}
  USES_TERMINAL VERBATIM)

# Compiles the tests once as <variant>, and runs them on each driver that follows.
function(vkcc_add_execution_tests variant)
  set(name execute.${variant})
  add_test(NAME ${name}.compile COMMAND vkcc-execute --variant ${variant} --compile-only
    --compiler ${vkcc_test_compiler} --validator ${VKCC_SPIRV_VAL})
  set_tests_properties(${name}.compile PROPERTIES FIXTURES_SETUP ${name})
  vkcc_add_device_test(${name} DRIVERS ${ARGN} COMMAND vkcc-execute --variant ${variant})
  list(TRANSFORM ARGN PREPEND ${name}. OUTPUT_VARIABLE runs)
  set_tests_properties(${runs} PROPERTIES FIXTURES_REQUIRED ${name})
endfunction()

vkcc_add_execution_tests(O2 lavapipe lavapipe26)
vkcc_add_device_test(execute.O2 DRIVERS lavapipe4
  COMMAND vkcc-execute --variant O2 groups/ mapping/ parallel/)
set_tests_properties(execute.O2.lavapipe4 PROPERTIES FIXTURES_REQUIRED execute.O2)
# The versions for buffers of 4 GiB and more, on small ones.
vkcc_add_device_test(execute.wide DRIVERS lavapipe26
  COMMAND ${CMAKE_COMMAND} -E env VKCC_DISABLE=small-buffers
          $<TARGET_FILE:vkcc-execute> --variant O2 basic/ calls/ control/ memory/ parallel/)
set_tests_properties(execute.wide.lavapipe26 PROPERTIES FIXTURES_REQUIRED execute.O2)
# lavapipe 22 takes many minutes to compile the collectives' tests at -O0.
vkcc_add_execution_tests(O0 lavapipe26)
vkcc_add_device_test(execute.O0 COMMAND
  vkcc-execute --variant O0 arithmetic/ basic/ calls/ control/ library/ memory/ parallel/ reports/)
set_tests_properties(execute.O0.lavapipe PROPERTIES FIXTURES_REQUIRED execute.O0)
vkcc_add_execution_tests(baseline swiftshader)
# The longest test starts early.
set_tests_properties(execute.baseline.compile execute.baseline.swiftshader PROPERTIES COST 1000)
