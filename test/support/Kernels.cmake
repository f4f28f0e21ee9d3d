set(VKCC_TEST_COMPILER "" CACHE FILEPATH "The vkcc that compiles test kernels, if not this build's")

# vkcc_test_compiler is the program, and vkcc_test_compiler_dependency what to list under DEPENDS.
if(VKCC_TEST_COMPILER)
  set(vkcc_test_compiler ${VKCC_TEST_COMPILER})
  set(vkcc_test_compiler_dependency ${VKCC_TEST_COMPILER})
else()
  set(vkcc_test_compiler ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vkcc)
  set(vkcc_test_compiler_dependency vkcc)
endif()

# vkcc_test_module(<target> <source> <output> [<vkcc option>...])
#
# Compiles the kernel file <source> to <output> whenever <target>, which must belong to the current
# directory, is built. A relative <output> is in the current binary directory.
function(vkcc_test_module target source output)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET output PARENT_PATH directory)
  cmake_path(RELATIVE_PATH output BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE shown)
  string(MAKE_C_IDENTIFIER ${shown} stem)
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${stem}.d)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${directory}
    COMMAND ${vkcc_test_compiler} ${source} ${ARGN} -o ${output} -MD -MF ${depfile} -MT ${output}
    DEPENDS ${source} ${vkcc_test_compiler_dependency}
    DEPFILE ${depfile}
    COMMENT "Compiling kernels ${shown}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
