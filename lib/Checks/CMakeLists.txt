vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES CheckBounds.cpp CheckMembers.cpp CheckShared.cpp)
