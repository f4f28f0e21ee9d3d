vkcc_add_component(Optimize Optimize.cpp Target.cpp)
