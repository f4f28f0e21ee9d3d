vkcc_add_layer(vkcc
  USES Support IR
  SOURCES ClangRun.cpp CudaSyntax.cpp EntryPoints.cpp Exports.cpp Generate.cpp Host.cpp
    HostErrors.cpp Kernels.cpp Labels.cpp Linkage.cpp MarkCode.cpp MarkSyntax.cpp PtxTarget.cpp
    Reflect.cpp Roles.cpp Source.cpp TypeShapes.cpp Values.cpp Variables.cpp)
target_compile_definitions(vkcc-Frontend PRIVATE
  VKCC_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++"
  VKCC_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
