vkcc_add_component(Narrowing
  Addresses.cpp Casts.cpp Copies.cpp Floats.cpp IntegerChecks.cpp IntegerMemory.cpp Integers.cpp
  Layout.cpp Marks.cpp Members.cpp Narrow.cpp Narrowing.cpp Prepare.cpp Ranges.cpp Values.cpp
  Variables.cpp)
