vkcc_add_component(Calls CheckSubset.cpp DeadEnds.cpp FunctionPointers.cpp Inline.cpp
  Queries.cpp Recursion.cpp)
