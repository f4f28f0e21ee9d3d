vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES Aliasing.cpp Apart.cpp AtomicLoops.cpp BatchLoads.cpp BitLoops.cpp Counters.cpp
    DescribeBarriers.cpp FixableArguments.cpp HoistLoads.cpp Lookahead.cpp Optimize.cpp
    PipelineLoads.cpp PromoteInLoops.cpp RaiseLoads.cpp SeparateOffsets.cpp SmallSwitches.cpp
    Vectorize.cpp)
