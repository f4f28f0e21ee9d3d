vkcc_add_component(Narrowing
  Addresses.cpp Casts.cpp Copies.cpp Floats.cpp IntegerChecks.cpp IntegerMemory.cpp Integers.cpp
  Layout.cpp Limits.cpp Marks.cpp MemberPointers.cpp Members.cpp Narrow.cpp Narrowing.cpp Overruns.cpp Prepare.cpp Ranges.cpp Values.cpp
  Variables.cpp)
