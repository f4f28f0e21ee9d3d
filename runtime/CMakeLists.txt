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

# One of CUDA's libraries, shared and static, in the toolkit's folder.
function(vkcc_add_cuda_library name)
  set(directory ${PROJECT_BINARY_DIR}/${vkcc_cuda_root}/lib64)
  add_library(vkcc-${name} SHARED ${ARGN})
  add_library(vkcc-${name}-static STATIC ${ARGN})
  set_target_properties(vkcc-${name} vkcc-${name}-static PROPERTIES
    OUTPUT_NAME vkcc-${name} LINKER_LANGUAGE CXX
    LIBRARY_OUTPUT_DIRECTORY $<1:${directory}> ARCHIVE_OUTPUT_DIRECTORY $<1:${directory}>)
  target_link_libraries(vkcc-${name} PRIVATE vkcc-cudart)
  set_target_properties(vkcc-${name} PROPERTIES SOVERSION 1 INSTALL_RPATH $ORIGIN)
  # NVIDIA's names are linker scripts. Both take the static library, so that a program runs without
  # a library path, and shares one runtime with the library.
  foreach(file lib${name}.so lib${name}_static.a)
    file(CONFIGURE OUTPUT ${directory}/${file}
      CONTENT "GROUP(libvkcc-${name}.a libvkcc-cudart.a -l:libvulkan.so.1 -lstdc++ -lm)\n")
  endforeach()
endfunction()

add_subdirectory(cudart)
add_subdirectory(python)
if(VKCC_BUILD_COMPILER)
  foreach(folder curand blas cublas)
    add_subdirectory(${folder})
  endforeach()
endif()
