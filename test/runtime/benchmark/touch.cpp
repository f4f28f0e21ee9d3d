// The smallest kernel whose launches depend on each other. Both vkcc and nvcc compile it.
#ifdef __CUDACC__
#define VKCC_KERNEL extern "C" __global__
#else
#include <vkcc/kernel.hpp>
#endif

VKCC_KERNEL void touch(unsigned *count) { ++*count; }
