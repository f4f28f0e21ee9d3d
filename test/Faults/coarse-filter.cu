// A quarter of the way between two channels of 8 bits. The sampler's result is only near.
// REQUIRES: lavapipe26
// RUN: vkcc-nvcc %s -o %t
// RUN: %lavapipe26 %t | grep -Fx "exact"
// RUN: %lavapipe26 env VKCC_PROBES=coarse-filter=0 %t | grep -Fx "near"
// RUN: %lavapipe26 env VKCC_PROBES=coarse-filter=0 VKCC_DISABLE=samplers %t | grep -Fx "exact"
#include "../textures/Inputs/support.h"

__global__ void k(cudaTextureObject_t texture, float *out) { *out = tex1D<float>(texture, 0.75f); }

int main() {
  const cudaArray_t array = make_array<unsigned char>({2, 0, 0});
  const unsigned char texels[] = {100, 202};
  upload(array, texels);
  float *out = zeros<float>(1);
  k<<<1, 1>>>(make_texture(over(array), {{}, cudaFilterModeLinear, cudaReadModeNormalizedFloat}),
              out);
  const double error = std::abs(to_host(out, 1)[0] * 255.0 - 125.5);
  std::puts(error < 1e-4 ? "exact" : error < 1 ? "near" : "wrong");
}
