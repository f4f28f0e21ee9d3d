vkcc_add_component(Optimize
  Aliasing.cpp Apart.cpp BatchLoads.cpp Counters.cpp HoistLoads.cpp LightBarriers.cpp Lookahead.cpp Optimize.cpp
  PipelineLoads.cpp Target.cpp Vectorize.cpp)
