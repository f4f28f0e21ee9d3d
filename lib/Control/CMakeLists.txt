vkcc_add_component(Control
  Barriers.cpp CheckBarriers.cpp Convergence.cpp Irreducible.cpp Structurize.cpp)
