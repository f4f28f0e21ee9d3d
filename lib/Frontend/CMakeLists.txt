vkcc_add_layer(vkcc
  USES Support IR
  SOURCES ClangRun.cpp CudaSyntax.cpp EntryPoints.cpp Exports.cpp Generate.cpp Host.cpp
    HostErrors.cpp HostMath.cpp Kernels.cpp Labels.cpp Linkage.cpp MarkCode.cpp MarkSyntax.cpp
    PtxTarget.cpp Reflect.cpp Roles.cpp ShortMacros.cpp Source.cpp TypeShapes.cpp Values.cpp
    Variables.cpp)
