vkcc_add_layer(vkcc
  SOURCES Diagnostics.cpp)
