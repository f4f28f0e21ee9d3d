// vkcc-c++: builds single-source C++ programs for Vulkan, with g++'s command line.
#include "Driver/Guard.h"
#include "Nvcc/Build.h"

int main(int argc, const char **argv) {
  return vkcc::runGuarded([&] { return vkcc::nvcc::runCxxDriver({argv, argv + argc}); });
}
