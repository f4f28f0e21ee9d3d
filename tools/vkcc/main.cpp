// vkcc: compiles C++ kernels to SPIR-V for Vulkan.
#include "Driver/Driver.h"
#include "Driver/Guard.h"

int main(int argc, const char **argv) {
  return vkcc::runGuarded([&] { return vkcc::runDriver({argv, argv + argc}); });
}
