vkcc_add_component(Optimize
  Aliasing.cpp Apart.cpp BatchLoads.cpp Counters.cpp HoistLoads.cpp DescribeBarriers.cpp Lookahead.cpp Optimize.cpp
  PipelineLoads.cpp Target.cpp Uniformity.cpp Vectorize.cpp)
