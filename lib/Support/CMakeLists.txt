vkcc_add_component(Support Builtins.cpp Diagnostics.cpp Program.cpp Rewire.cpp Rewrite.cpp Versions.cpp)
