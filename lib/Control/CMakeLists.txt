vkcc_add_component(Control
  Barriers.cpp CheckBarriers.cpp Convergence.cpp EmulateWarps.cpp Irreducible.cpp Rounds.cpp
  Structurize.cpp Warps.cpp)
