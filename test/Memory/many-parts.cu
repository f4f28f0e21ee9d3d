// Where warps are emulated, stores to parts of shared words are no stops. Each would have to keep
// all the values that are live, and a driver takes many minutes over so many phis.
// RUN: vkcc %s --emit=asm | grep -c OpPhi | awk '{ exit $1 > 1000 }'
// RUN: vkcc %s -o %t.spv
// RUN: env VKCC_DISABLE=warps,shared-views vkcc-run %t.spv --groups 1 --workgroup 64 -- [1,0] \
// RUN:   | grep -Fx "x = [1, 980224]"

__global__ void parts(unsigned *x) {
  constexpr unsigned count = 40;
  __shared__ unsigned words[64 * count / 2];
  unsigned short *halves = reinterpret_cast<unsigned short *>(words);
  const unsigned own = threadIdx.x, step = x[0];
  unsigned values[count], sum = 0;
  words[own] = 0;
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < count; ++i)
    values[i] = i * step + own;
#pragma unroll
  for (unsigned i = 0; i < count; ++i)
    halves[i * 64 + own] = values[i];
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < count; ++i)
    sum += values[i] * (words[i * 32 + own / 2] >> own % 2 * 16 & 15);
  atomicAdd(x + 1, __shfl_xor_sync(~0U, sum, 1));
}
