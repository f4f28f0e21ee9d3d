vkcc_add_component(Frontend
  EntryPoints.cpp Generate.cpp Kernels.cpp Linkage.cpp MarkCode.cpp MarkSyntax.cpp Reflect.cpp
  Source.cpp TypeShapes.cpp)
