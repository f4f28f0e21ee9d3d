vkcc_add_component(Support Builtins.cpp Diagnostics.cpp Program.cpp Rewrite.cpp)
