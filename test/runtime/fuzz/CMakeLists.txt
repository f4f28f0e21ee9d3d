# With clang and -DVKCC_LIBFUZZER=ON these are libFuzzer programs:
#   fuzz-module CORPUS test/runtime/fuzz/module-seeds -max_total_time=600
# Otherwise they run a fixed set of mutations of their seeds, as a test.
add_executable(fuzz-module module.cpp)
target_link_libraries(fuzz-module PRIVATE rt-vk-asan)

set(launcher ${PROJECT_SOURCE_DIR}/tools/vkcc-run)
add_executable(fuzz-npy npy.cpp ${launcher}/convert.cpp ${launcher}/element.cpp
  ${launcher}/formats.cpp ${launcher}/mapping.cpp ${launcher}/npy.cpp)
target_include_directories(fuzz-npy PRIVATE ${launcher})
target_link_libraries(fuzz-npy PRIVATE rt-vk-asan fmt::fmt)

add_library(fuzz-mutations OBJECT mutations.cpp)
foreach(name module npy)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  if(VKCC_LIBFUZZER)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz-${name} PRIVATE fuzz-mutations)
    file(GLOB seeds ${name}-seeds/*)
    add_test(NAME runtime-fuzz.${name} COMMAND fuzz-${name} ${seeds})
  endif()
endforeach()
