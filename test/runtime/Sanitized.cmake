# vkcc_add_sanitized_runtime(<target> <compiler option>...)
#
# The runtime again, with its reader of reflection, as one translation unit.
# What links it gets the options too.
function(vkcc_add_sanitized_runtime target)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/*/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(blas|cublas|cudart|curand)/[^/]*$")
  add_library(${target} STATIC ${sources})
  add_dependencies(${target} rt-vk-exec)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/runtime/exec
    PUBLIC ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${target} PRIVATE VKCC_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PUBLIC -O0 -g1 -Wno-missing-field-initializers ${ARGN}
    PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_link_options(${target} INTERFACE ${ARGN})
  target_link_libraries(${target} PUBLIC Vulkan::Vulkan SPIRV-Headers::SPIRV-Headers
    PRIVATE nlohmann_json::nlohmann_json)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
endfunction()
