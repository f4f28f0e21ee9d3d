vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES Aliasing.cpp Apart.cpp BatchLoads.cpp Counters.cpp DescribeBarriers.cpp HoistLoads.cpp
    Lookahead.cpp Optimize.cpp PipelineLoads.cpp PromoteInLoops.cpp Vectorize.cpp)
