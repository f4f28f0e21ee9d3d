vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES Arguments.cpp CheckBounds.cpp Copies.cpp LowerMemory.cpp MemoryTests.cpp Place.cpp
    Pointers.cpp Regions.cpp RelativePointers.cpp Variables.cpp WriteMarks.cpp)
