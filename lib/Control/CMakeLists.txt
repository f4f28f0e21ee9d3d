vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES Barriers.cpp BooleanPhis.cpp CheckBarriers.cpp Convergence.cpp DelayBreaks.cpp
    EmulateWarps.cpp Followers.cpp Irreducible.cpp KeptValues.cpp PairWarps.cpp PairingRegions.cpp
    RecomputeShuffles.cpp Rounds.cpp Skeleton.cpp Spins.cpp Structurize.cpp TileBarriers.cpp
    Waits.cpp Warps.cpp WarpUniformity.cpp WrapCounters.cpp Yields.cpp)
