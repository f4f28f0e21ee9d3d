// Rounds of a 64-bit multiply-and-shift hash on each key.
#include <stdint.h>

__device__ uint64_t mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

__global__ void hash64(const uint64_t *keys, uint64_t *hashes, int rounds, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  uint64_t h = keys[i];
  for (int r = 0; r < rounds; r++)
    h = mix(h + 0x9e3779b97f4a7c15ULL);
  hashes[i] = h;
}
