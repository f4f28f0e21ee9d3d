// Atomics on 64 bits.

// launch: long_atomics; grid=2 block=33; u64[66]:0:1e18 u64[6] i64[2]
__global__ void long_atomics(const unsigned long long *in, unsigned long long *u, long long *s) {
  unsigned long long value = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(u, value);
  atomicMax(u + 1, value);
  atomicXor(u + 2, value);
  atomicOr(u + 3, value & 0xf0000000f000);
  atomicCAS(u + 4, 0ULL, 1ULL << 40);
  atomicExch(u + 5, 3ULL << 50);
  atomicMin(s, -(long long)value);
  atomicMax(s + 1, (long long)value);
}

__device__ double atomic_multiply(double *address, double factor) {
  unsigned long long *bits = (unsigned long long *)address, old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __double_as_longlong(factor * __longlong_as_double(assumed)));
  } while (assumed != old);
  return __longlong_as_double(old);
}

// launch: double_atomics; grid=2 block=20 tolerance=1e-13; f64[40]:0.5:1.5 f64[2]:1:2
__global__ void double_atomics(const double *in, double *out) {
  atomicAdd(out, in[blockIdx.x * blockDim.x + threadIdx.x]);
  atomic_multiply(out + 1, in[blockIdx.x * blockDim.x + threadIdx.x]);
}
