vkcc_add_component(Memory Access.cpp Arguments.cpp CheckBounds.cpp Copies.cpp LowerMemory.cpp
  Origins.cpp Place.cpp Pointers.cpp Regions.cpp RelativePointers.cpp WriteMarks.cpp Variables.cpp)
