// vkcc-nvcc: builds CUDA programs for Vulkan, with nvcc's command line.
#include "Driver/Guard.h"
#include "Nvcc/Build.h"

int main(int argc, const char **argv) {
  return vkcc::runGuarded([&] { return vkcc::nvcc::runDriver({argv, argv + argc}); });
}
