vkcc_add_component(Frontend
  CudaSyntax.cpp EntryPoints.cpp Generate.cpp HostErrors.cpp Kernels.cpp Labels.cpp Linkage.cpp
  MarkCode.cpp MarkSyntax.cpp Reflect.cpp Roles.cpp Source.cpp TypeShapes.cpp Values.cpp
  Variables.cpp)
