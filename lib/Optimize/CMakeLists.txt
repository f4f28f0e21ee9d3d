vkcc_add_component(Optimize Counters.cpp Optimize.cpp Target.cpp)
