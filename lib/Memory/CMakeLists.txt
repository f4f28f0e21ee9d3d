vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES Arguments.cpp Copies.cpp DynamicLocals.cpp LargeLocals.cpp LowerMemory.cpp MemoryTests.cpp
    Neighbours.cpp Place.cpp Pointers.cpp Regions.cpp RelativePointers.cpp SharedScratch.cpp
    Supplies.cpp Tables.cpp Variables.cpp WriteMarks.cpp)
