# The compiler. Its layers together make the library vkcc-compiler.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(SPIRV-Tools REQUIRED)
set(spirv_tools $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)
find_library(VKCC_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)

# The compiler reaches LLVM's libraries and clang's headers through this folder. It is a link, except
# in the archive, which has copies.
set(VKCC_LLVM_PREFIX ${LLVM_INSTALL_PREFIX} CACHE INTERNAL "")
file(CREATE_LINK ${LLVM_INSTALL_PREFIX} ${PROJECT_BINARY_DIR}/${vkcc_llvm_root} SYMBOLIC)

add_subdirectory(Device)
foreach(folder Support IR Analysis PTX Calls Narrowing Checks Optimize Memory Legalize Control
    SPIRV Frontend Driver Nvcc)
  add_subdirectory(${folder})
endforeach()

get_property(layers GLOBAL PROPERTY vkcc-layers)
add_library(vkcc-compiler STATIC)
target_link_libraries(vkcc-compiler PRIVATE ${layers} ${VKCC_CLANG_LIBRARY} ${spirv_tools})
foreach(target vkcc-compiler ${layers})
  target_include_directories(${target} PUBLIC .)
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PUBLIC rt-vk-abi LLVM fmt::fmt)
endforeach()
target_link_libraries(vkcc-SPIRV PRIVATE ${spirv_tools})
foreach(layer IN LISTS layers)
  # The time goes into LLVM, not into this code, which builds twice as fast at -O1. At -O1 g++ finds
  # uninitialised values and null pointers in LLVM's headers that are not there.
  target_compile_options(${layer} PRIVATE
    $<$<NOT:$<CONFIG:Debug>>:-O1> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-nonnull>)
  if(layer STREQUAL vkcc-Support)
    target_precompile_headers(${layer} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/Support/LLVM.h)
  else()
    target_precompile_headers(${layer} REUSE_FROM vkcc-Support)
  endif()
endforeach()

# vkcc finds its headers beside its own directory, in the build tree as in an install.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
