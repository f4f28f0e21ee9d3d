# vkcc_single_source(<target> [OPTIONS <vkcc-c++ option>...])
#
# Compiles the C++ files of <target> with vkcc-c++, and links the runtime. docs/single-source.md is
# the manual.
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

function(vkcc_single_source target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS")
  if(NOT TARGET ${target} OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: vkcc_single_source(<target> [OPTIONS <option>...])")
  endif()
  # The project's own compiler follows, as the value of -ccbin.
  set(launcher $<TARGET_FILE:vkcc::vkcc-c++> ${arg_OPTIONS} -ccbin)
  set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}"
    DISABLE_PRECOMPILE_HEADERS ON CXX_SCAN_FOR_MODULES OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  add_dependencies(${target} vkcc::vkcc-c++)
  target_compile_features(${target} PRIVATE cxx_std_20)
  # Properties work whichever form of target_link_libraries the project uses.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES vkcc::vkcc-cudart-static)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
      $<LINK_ONLY:vkcc::vkcc-cudart-static>)
  endif()
endfunction()

cmake_policy(POP)
