vkcc_add_layer(vkcc
  USES Support IR Analysis
  SOURCES CheckSubset.cpp DeadEnds.cpp FunctionPointers.cpp Inline.cpp LongDouble.cpp
    Queries.cpp Recursion.cpp SubgroupSize.cpp)
