vkcc_add_layer(vkcc
  USES Support IR
  SOURCES Callers.cpp Origins.cpp Ranges.cpp Target.cpp Uniformity.cpp)
