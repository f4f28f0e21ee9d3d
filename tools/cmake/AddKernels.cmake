# vkcc_add_kernels(<target> SOURCES <file>... [OPTIONS <vkcc option>...] [PUBLIC] [STATIC_RUNTIME])
#
# Compiles each <file> to <stem>.vkcc.hpp, which <target> can then include, and links the runtime.
# docs/cmake.md is the manual.
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

# The -D and -U options of the C++ flags, such as a release build's -DNDEBUG.
function(_vkcc_flag_definitions result)
  set(all "")
  foreach(configuration "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER "CMAKE_CXX_FLAGS_${configuration}" variable)
    string(REGEX REPLACE "_$" "" variable ${variable})
    separate_arguments(flags NATIVE_COMMAND "${${variable}}")
    list(FILTER flags INCLUDE REGEX "^-[DU].")
    if(configuration)
      list(TRANSFORM flags REPLACE ">" "$<ANGLE-R>")
      list(TRANSFORM flags REPLACE "(.+)" "$<$<CONFIG:${configuration}>:\\1>")
    endif()
    list(APPEND all ${flags})
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# The directories in a <property> of <target>, less those that are searched anyway. Naming those
# would change their order, and so break #include_next.
function(_vkcc_includes target property result)
  set(implicit /usr/include ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  list(TRANSFORM implicit REPLACE "[^A-Za-z0-9/_-]" ".")
  list(JOIN implicit "|" implicit)
  set(all $<TARGET_PROPERTY:${target},${property}>)
  set(${result} "$<FILTER:${all},EXCLUDE,^(${implicit})/*$>" PARENT_SCOPE)
endfunction()

# A library that is never built puts the kernel files into compile_commands.json, for clangd.
function(_vkcc_show_to_editors target)
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    return()
  endif()
  set(library ${target}-kernel-sources)
  if(NOT TARGET ${library})
    add_library(${library} OBJECT EXCLUDE_FROM_ALL)
    target_compile_features(${library} PRIVATE cxx_std_20)
    target_include_directories(${library} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${library} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  endif()
  target_sources(${library} PRIVATE ${ARGN})
  list(FILTER ARGN INCLUDE REGEX "\\.[cC][uU][hH]?$")
  if(ARGN)
    set(as_cuda -xcuda --cuda-host-only -nocudainc -nocudalib -include vkcc/cuda/detail/editor.hpp
      "-isystem$<TARGET_PROPERTY:vkcc::rt-vk,INTERFACE_INCLUDE_DIRECTORIES>/vkcc/cuda"
      "-isystem$<TARGET_FILE_DIR:vkcc::vkcc-cudart-static>/../include")
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "${as_cuda}")
  endif()
endfunction()

function(vkcc_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PUBLIC;STATIC_RUNTIME" "" "SOURCES;OPTIONS")
  if(NOT TARGET ${target} OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: vkcc_add_kernels(<target> SOURCES <file>... "
      "[OPTIONS <option>...] [PUBLIC] [STATIC_RUNTIME])")
  endif()
  if(VKCC_EXECUTABLE)
    set(compiler "${VKCC_EXECUTABLE}")
  elseif(TARGET vkcc::vkcc)
    set(compiler $<TARGET_FILE:vkcc::vkcc>)
  else()
    message(FATAL_ERROR "This vkcc has only the runtime; set VKCC_EXECUTABLE to a vkcc compiler")
  endif()

  get_target_property(directory ${target} BINARY_DIR)
  string(APPEND directory /${target}.vkcc)
  get_property(several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(several_configurations)
    string(APPEND directory /$<CONFIG>)
  endif()
  _vkcc_includes(${target} INCLUDE_DIRECTORIES includes)
  _vkcc_includes(${target} SYSTEM_INCLUDE_DIRECTORIES system) # -isystem overrides -I
  set(definitions $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  _vkcc_flag_definitions(flags)

  set(sources "")
  set(headers "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY stem)
    get_property(stems TARGET ${target} PROPERTY VKCC_KERNEL_STEMS)
    if(stem IN_LIST stems)
      message(FATAL_ERROR "Two kernel files of ${target} would both become ${stem}.vkcc.hpp")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY VKCC_KERNEL_STEMS "${stem}")
    set(header "${directory}/${stem}.vkcc.hpp")
    add_custom_command(OUTPUT "${header}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${directory}"
      COMMAND "${compiler}" "${source}" --emit=header -o "${header}" -MD -MF "${header}.d"
              "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
              "$<$<BOOL:${system}>:-isystem$<JOIN:${system},;-isystem>>"
              "$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:${definitions},;-D>>"
              ${flags} ${arg_OPTIONS}
      DEPENDS "${source}" "${compiler}"
      DEPFILE "${header}.d"
      COMMENT "Compiling kernels ${stem}.vkcc.hpp"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND sources "${source}")
    list(APPEND headers "${header}")
  endforeach()

  # A custom command runs only for targets of its own directory.
  get_target_property(home ${target} BINARY_DIR)
  if(home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    target_sources(${target} PRIVATE ${headers})
  else()
    list(LENGTH stems number)
    add_custom_target(${target}-kernels-${number} DEPENDS ${headers})
    add_dependencies(${target} ${target}-kernels-${number})
  endif()

  set(scope PRIVATE)
  set(runtime vkcc::rt-vk)
  if(arg_STATIC_RUNTIME)
    set(runtime vkcc::rt-vk-static)
  endif()
  # Properties work whichever form of target_link_libraries the project uses.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${runtime})
  get_target_property(type ${target} TYPE)
  if(arg_PUBLIC)
    set(scope PUBLIC)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${runtime})
  elseif(type MATCHES "STATIC|OBJECT")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${runtime}>)
  endif()
  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${directory}>")
  target_compile_features(${target} ${scope} cxx_std_20)
  _vkcc_show_to_editors(${target} ${sources})
endfunction()

cmake_policy(POP)
