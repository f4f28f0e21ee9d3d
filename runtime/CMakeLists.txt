# librt-vk, shared and static. It needs the Vulkan loader, and never LLVM.
find_package(Vulkan REQUIRED)
find_package(Threads REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_program(VKCC_GLSLANG glslangValidator REQUIRED)

add_subdirectory(abi)

add_library(rt-vk-objects OBJECT
  api_buffer.cpp api_device.cpp api_module.cpp arguments.cpp batch.cpp buffer.cpp context.cpp device.cpp
  disk_cache.cpp error.cpp execution_modes.cpp features.cpp launch.cpp layout.cpp log.cpp masked_loads.cpp memory.cpp
  module.cpp pipeline.cpp probes.cpp program.cpp queue.cpp report.cpp settings.cpp spirv.cpp split_mads.cpp
  storage.cpp type.cpp variables.cpp)
target_include_directories(rt-vk-objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rt-vk-objects PUBLIC vkcc-abi Vulkan::Vulkan SPIRV-Headers::SPIRV-Headers)
target_compile_definitions(rt-vk-objects PRIVATE VKCC_VERSION="${PROJECT_VERSION}")
# Vulkan's structures are meant to be left mostly zero.
target_compile_options(rt-vk-objects PUBLIC -Wno-missing-field-initializers)
set_target_properties(rt-vk-objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# Compiles probes/<source>.comp, on elements of <type>, to the array probe_<name>.
function(vkcc_add_probe name source type)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/probes/${name}.h)
  set(shader ${CMAKE_CURRENT_SOURCE_DIR}/probes/${source}.comp)
  add_custom_command(OUTPUT ${header}
    COMMAND ${VKCC_GLSLANG} --quiet --target-env vulkan1.1 -DT=${type} --vn probe_${name}
            -o ${header} ${shader}
    DEPENDS ${shader} probes/common.glsl
    VERBATIM)
  target_sources(rt-vk-objects PRIVATE ${header})
endfunction()
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/probes)
vkcc_add_probe(atomics32 atomics float)
vkcc_add_probe(atomics64 atomics double)
vkcc_add_probe(arithmetic32 arithmetic float)
vkcc_add_probe(arithmetic64 arithmetic double)
vkcc_add_probe(conversion conversion uint)
vkcc_add_probe(exp2 exp2 float)
vkcc_add_probe(fma32 fma float)
vkcc_add_probe(fma64 fma double)
vkcc_add_probe(loop loop uint)
vkcc_add_probe(rounding rounding double)
vkcc_add_probe(subgroup subgroup uint)

add_library(rt-vk SHARED)
add_library(rt-vk-static STATIC)
foreach(library rt-vk rt-vk-static)
  add_library(vkcc::${library} ALIAS ${library})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:rt-vk-objects> $<TARGET_OBJECTS:vkcc-abi>)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_link_libraries(${library} PRIVATE Vulkan::Vulkan Threads::Threads)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME rt-vk LINKER_LANGUAGE CXX)
endforeach()
target_link_libraries(rt-vk-static INTERFACE $<$<LINK_LANGUAGE:C>:stdc++> $<$<LINK_LANGUAGE:C>:m>)
set_target_properties(rt-vk PROPERTIES VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
  SOVERSION 1 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(rt-vk PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
