# librt-vk, shared and static. It needs the Vulkan loader, and never LLVM.
find_package(Vulkan REQUIRED)
find_package(Threads REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_program(VKCC_GLSLANG glslangValidator REQUIRED)

foreach(folder abi support vulkan module exec api)
  add_subdirectory(${folder})
endforeach()

get_property(layers GLOBAL PROPERTY rt-vk-layers)
set_target_properties(${layers} PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
list(REMOVE_ITEM layers rt-vk-abi)
foreach(layer IN LISTS layers)
  target_link_libraries(${layer} PRIVATE rt-vk-abi Vulkan::Vulkan SPIRV-Headers::SPIRV-Headers)
  target_compile_definitions(${layer} PRIVATE VKCC_VERSION="${PROJECT_VERSION}")
  # Vulkan's structures are meant to be left mostly zero.
  target_compile_options(${layer} PRIVATE -Wno-missing-field-initializers)
endforeach()

add_library(rt-vk SHARED)
add_library(rt-vk-static STATIC)
foreach(library rt-vk rt-vk-static)
  add_library(vkcc::${library} ALIAS ${library})
  target_sources(${library} PRIVATE ${objects})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_link_libraries(${library} PRIVATE Vulkan::Vulkan Threads::Threads)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME rt-vk LINKER_LANGUAGE CXX)
endforeach()
target_link_libraries(rt-vk-static INTERFACE $<$<LINK_LANGUAGE:C>:stdc++> $<$<LINK_LANGUAGE:C>:m>)
set_target_properties(rt-vk PROPERTIES VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
  SOVERSION 1 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_link_options(rt-vk PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")

add_subdirectory(cudart)
if(VKCC_BUILD_COMPILER)
  add_subdirectory(curand)
endif()
