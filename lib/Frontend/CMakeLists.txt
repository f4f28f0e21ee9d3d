vkcc_add_component(Frontend
  EntryPoints.cpp Generate.cpp Kernels.cpp Linkage.cpp Reflect.cpp Source.cpp)
