# The compiler. Each directory is a component of the one library, vkcc-compiler.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(SPIRV-Tools REQUIRED)
find_library(VKCC_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)

add_library(vkcc-compiler STATIC)
target_include_directories(vkcc-compiler PUBLIC .)
target_include_directories(vkcc-compiler SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(vkcc-compiler
  PUBLIC vkcc-abi LLVM fmt::fmt
  PRIVATE ${VKCC_CLANG_LIBRARY} SPIRV-Tools-static)
target_precompile_headers(vkcc-compiler PRIVATE Support/LLVM.h)
target_compile_definitions(vkcc-compiler PRIVATE
  VKCC_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++"
  VKCC_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
# The time goes into LLVM, not into this code, which builds twice as fast at -O1. At -O1 g++ finds
# uninitialised values and null pointers in LLVM's headers that are not there.
target_compile_options(vkcc-compiler PRIVATE
  $<$<NOT:$<CONFIG:Debug>>:-O1> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-nonnull>)

function(vkcc_add_component)
  cmake_parse_arguments(PARSE_ARGV 1 component "" "" "")
  target_sources(vkcc-compiler PRIVATE ${component_UNPARSED_ARGUMENTS})
endfunction()

file(GLOB components CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(component IN LISTS components)
  cmake_path(GET component PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()

# vkcc finds its headers beside its own directory, in the build tree as in an install.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
