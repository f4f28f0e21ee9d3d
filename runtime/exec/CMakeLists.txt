vkcc_add_layer(rt-vk
  USES abi support vulkan module
  SOURCES abilities.cpp arguments.cpp batch.cpp buffer.cpp copy_kernels.cpp device.cpp
    half_probe.cpp launch.cpp log.cpp matrix_probe.cpp probes.cpp program.cpp queue.cpp
    residence.cpp steady_arguments.cpp storage.cpp tailor.cpp trace.cpp variables.cpp)
find_package(nlohmann_json REQUIRED)
target_link_libraries(rt-vk-exec PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(rt-vk-exec PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Compiles <source>, with the options that follow, to the array <array> in <header>.
function(vkcc_add_shader array header source)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${header})
  add_custom_command(OUTPUT ${header}
    COMMAND ${VKCC_GLSLANG} --quiet --target-env vulkan1.1 ${ARGN} --vn ${array} -o ${header}
            ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    DEPENDS ${source} probes/common.glsl
    VERBATIM)
  target_sources(rt-vk-exec PRIVATE ${header})
endfunction()
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/probes ${CMAKE_CURRENT_BINARY_DIR}/shaders)
vkcc_add_shader(copy1 shaders/copy1.h copy.comp -DT=uint8_t -DSIZE=1 -DVALUE=uint)
vkcc_add_shader(copy4 shaders/copy4.h copy.comp -DT=uint -DSIZE=4 -DVALUE=uint)
vkcc_add_shader(copy16 shaders/copy16.h copy.comp -DT=uvec4 -DSIZE=16 -DVALUE=uvec4)

# Compiles probes/<source>.comp, on elements of <type>, to the array probe_<name>.
function(vkcc_add_probe name source type)
  vkcc_add_shader(probe_${name} probes/${name}.h probes/${source}.comp -DT=${type})
endfunction()
vkcc_add_probe(atomics32 atomics float)
vkcc_add_probe(atomics64 atomics double)
vkcc_add_probe(arithmetic32 arithmetic float)
vkcc_add_probe(arithmetic64 arithmetic double)
vkcc_add_probe(clamping clamping uint)
vkcc_add_probe(conversion conversion uint)
vkcc_add_probe(exp2 exp2 float)
vkcc_add_probe(fma32 fma float)
vkcc_add_probe(fma64 fma double)
vkcc_add_probe(halves halves uint)
vkcc_add_probe(loop loop uint)
vkcc_add_probe(order order uint)
vkcc_add_probe(rounding rounding double)
vkcc_add_probe(subgroup subgroup uint)
