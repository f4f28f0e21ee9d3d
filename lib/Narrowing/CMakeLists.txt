vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES Addresses.cpp Casts.cpp Copies.cpp Floats.cpp IntegerChecks.cpp IntegerMemory.cpp
    IntegerRules.cpp Integers.cpp Layout.cpp Limits.cpp MemberPointers.cpp Members.cpp Narrow.cpp
    Overruns.cpp Prepare.cpp State.cpp Values.cpp Variables.cpp)
