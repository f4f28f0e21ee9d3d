vkcc_add_component(Calls CheckSubset.cpp DeadEnds.cpp FunctionPointers.cpp Inline.cpp Recursion.cpp)
