VKCC = $(shell pkg-config --variable=vkcc vkcc)

app: main.cpp answer.vkcc.hpp
	$(CXX) -std=c++20 $< $(shell pkg-config --cflags --libs vkcc) -o $@

%.vkcc.hpp: %.cpp
	$(VKCC) $< --emit=header -o $@ -MD -MP -MF $*.d -I"my headers" -DINHERITED=20 -DOPTION=3

-include answer.d
