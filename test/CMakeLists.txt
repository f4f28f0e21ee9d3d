# docs/testing.md describes the suites. A directory here is a lit suite unless it has its own
# CMakeLists.txt.
find_package(GTest REQUIRED)

include(support/Kernels.cmake)
include(support/Devices.cmake)
include(support/Lit.cmake)

file(GLOB entries CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
file(GLOB projects CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM projects REPLACE "/CMakeLists.txt$" "")
list(REMOVE_ITEM entries ${projects} __pycache__)
list(REMOVE_ITEM projects support)

foreach(directory support ${projects})
  add_subdirectory(${directory})
endforeach()
foreach(entry ${entries})
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${entry})
    vkcc_add_lit_suite(${CMAKE_CURRENT_SOURCE_DIR}/${entry})
  endif()
endforeach()
vkcc_add_device_test(demo COMMAND ${PROJECT_SOURCE_DIR}/tools/demo/run.sh
  ${vkcc_test_compiler} ${vkcc_test_compiler}-nvcc $<TARGET_FILE:vkcc-demo>
  ${CMAKE_CURRENT_BINARY_DIR})
if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/llvm-patches)
  vkcc_add_lit_suite(${PROJECT_SOURCE_DIR}/llvm-patches)
endif()
