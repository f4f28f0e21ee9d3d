# Each folder of lib/ and runtime/ is a layer: a target that names the layers that it may include.
# Those must have been added before it, so no circle can be declared. The build checks the includes.

# vkcc_add_layer(<prefix> SOURCES <file>... [USES <folder>...]) adds the object library
# <prefix>-<folder> for the current directory, and appends it to the global property <prefix>-layers.
function(vkcc_add_layer prefix)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  foreach(used IN LISTS layer_USES)
    if(NOT TARGET ${prefix}-${used})
      message(FATAL_ERROR "${folder} may not use ${used}, which does not come before it")
    endif()
  endforeach()

  file(GLOB files CONFIGURE_DEPENDS *.h *.hpp *.cpp *.def)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake)
  list(JOIN layer_USES , uses)
  add_custom_command(OUTPUT includes.checked
    COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${CMAKE_CURRENT_SOURCE_DIR} -DUSES=${uses} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked
    DEPENDS ${files} ${script}
    COMMENT "Checking the includes of ${folder}"
    VERBATIM)
  add_library(${prefix}-${folder} OBJECT ${layer_SOURCES} includes.checked)
  set_property(GLOBAL APPEND PROPERTY ${prefix}-layers ${prefix}-${folder})
endfunction()
