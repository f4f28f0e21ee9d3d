vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES AddressSums.cpp Atomics.cpp ClampCasts.cpp ClampShifts.cpp Clock.cpp Conversions.cpp
    DropMasks.cpp Flatten.cpp Floats.cpp Grid.cpp GroupDivisions.cpp GuardDrivers.cpp Integers.cpp
    Intrinsics.cpp JoinHalves.cpp LocalIndex.cpp Matrices.cpp Operations.cpp
    Printf.cpp Reports.cpp Samplers.cpp ShareCalls.cpp Words.cpp)
