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
    COMMAND ${vkcc_test_compiler} --verify-each ${source} ${ARGN} -o ${output}
            -MD -MF ${depfile} -MT ${output}
    DEPENDS ${source} ${vkcc_test_compiler_dependency}
    DEPFILE ${depfile}
    COMMENT "Compiling kernels ${shown}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# 12.8 is the first CUDA runtime that loads a module from a file.
find_package(CUDAToolkit 12.8 QUIET)
set(VKCC_BENCHMARK_CUDA_ARCH native CACHE STRING "nvcc's -arch, for the comparisons with CUDA")

# vkcc_nvcc_module(<target> <source> <output> [<nvcc option>...])
#
# The same for a cubin, if nvcc is installed.
function(vkcc_nvcc_module target source output)
  if(NOT CUDAToolkit_FOUND)
    return()
  endif()
  cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET output PARENT_PATH directory)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${directory}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O3 -arch=${VKCC_BENCHMARK_CUDA_ARCH} --cubin
            ${source} ${ARGN} -o ${output}
    DEPENDS ${source}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
