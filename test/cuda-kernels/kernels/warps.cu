// Shuffles, votes and warps that run in step.
#define FULL 0xffffffffu

template <class T> __inline__ __device__ T warp_sum(T value) {
#pragma unroll
  for (int mask = 16; mask > 0; mask >>= 1)
    value += __shfl_xor_sync(FULL, value, mask, 32);
  return value;
}

// launch: block_sum; grid=2 block=96; i32[500]:-99:99 i32[2] i32:500
__global__ void block_sum(const int *in, int *out, int n) {
  static __shared__ int partial[32];
  int sum = 0, lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    sum += in[i];
  sum = warp_sum(sum);
  if (lane == 0)
    partial[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = warp_sum(lane < blockDim.x / warpSize ? partial[lane] : 0);
    if (lane == 0)
      out[blockIdx.x] = sum;
  }
}

// launch: shuffle_widths; block=32; u32[192]
__global__ void shuffle_widths(unsigned *out) {
  unsigned t = threadIdx.x;
  for (int i = 0, width = 1; width <= 32; width *= 2, i++)
    out[32 * i + t] = __shfl_sync(FULL, t, 37 - t, width) | __shfl_up_sync(FULL, t, 3, width) << 8 |
                      __shfl_down_sync(FULL, t, 2, width) << 16 |
                      __shfl_xor_sync(FULL, t, 5, width) << 24;
}

// launch: shuffle_wide; block=8,8 tolerance=0; f64[64]:-1:1 i64[64]:-1e18:1e18
__global__ void shuffle_wide(double *reals, long long *integers) {
  int t = threadIdx.y * 8 + threadIdx.x;
  reals[t] = warp_sum(reals[t]);
  integers[t] = __shfl_down_sync(FULL, integers[t], 1, 16);
}

// launch: warp_scan; block=64; i32[64]:0:9
__global__ void warp_scan(int *data) {
  int value = data[threadIdx.x];
  for (int d = 1; d < 32; d *= 2) {
    int earlier = __shfl_up_sync(FULL, value, d);
    if ((threadIdx.x & 31) >= d)
      value += earlier;
  }
  data[threadIdx.x] = value;
}

// launch: votes; block=70; i32[70]:0:40 u32[210]
__global__ void votes(const int *in, unsigned *out) {
  int t = threadIdx.x;
  unsigned mask = t < 64 ? FULL : 0x3f;
  out[t] = __ballot_sync(mask, in[t] & 1);
  out[70 + t] =
      __any_sync(mask, in[t] == 7) + 2 * __all_sync(mask, in[t] > 1) + 4 * __uni_sync(mask, t < 40);
  out[140 + t] = __match_any_sync(mask, in[t] / 4);
}

// launch: some_lanes; block=64; i32[64]:0:100 i32[64]
__global__ void some_lanes(const int *in, int *out) {
  int value = in[threadIdx.x];
  unsigned members = __ballot_sync(FULL, value > 40);
  if (value > 40)
    value = __shfl_sync(members, value, __ffs(members) - 1) + __reduce_add_sync(members, value);
  else
    value = __reduce_max_sync(~members, value) - __reduce_min_sync(~members, value);
  out[threadIdx.x] = value + __shfl_xor_sync(FULL, value, 1);
}

// launch: uneven_warps; block=128; i32[300]:0:100 i32[4]
__global__ void uneven_warps(const int *in, int *out) {
  int warp = threadIdx.x / 32, total = 0;
  if (warp == 2)
    return;
  for (int round = 0; round < 2 * warp + 1; round++)
    total += warp_sum(in[32 * round + threadIdx.x % 32]);
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    out[warp] = total;
}

// launch: compact; block=32; i32[100]:-9:9 i32[100] i32[1] i32:100
__global__ void compact(const int *in, int *out, int *count, int n) {
  for (int base = 0; base < n; base += 32) {
    int i = base + threadIdx.x;
    unsigned keep = __ballot_sync(FULL, i < n && in[i] > 0);
    if (keep >> threadIdx.x & 1) {
      int leader = __ffs(keep) - 1, start;
      if (threadIdx.x == leader)
        start = atomicAdd(count, __popc(keep));
      start = __shfl_sync(keep, start, leader);
      out[start + __popc(keep & ((1u << threadIdx.x) - 1))] = in[i];
    }
  }
}

// launch: active_lanes; block=40; u32[40]
__global__ void active_lanes(unsigned *out) {
  if (threadIdx.x % 3 == 0)
    out[threadIdx.x] = __activemask();
}

// launch: sync_warp; block=64; i32[64]:0:100
__global__ void sync_warp(int *data) {
  __shared__ int s[64];
  int t = threadIdx.x;
  s[t] = data[t];
  for (int bit = 16; bit > 0; bit /= 2) {
    __syncwarp();
    int other = s[t ^ bit];
    __syncwarp();
    s[t] = 3 * s[t] + other;
  }
  data[t] = s[t];
}

template <int Block> __device__ void last_warp(volatile int *s, unsigned t) {
  if (Block >= 64)
    s[t] += s[t + 32];
  s[t] += s[t + 16];
  s[t] += s[t + 8];
  s[t] += s[t + 4];
  s[t] += s[t + 2];
  s[t] += s[t + 1];
}

// launch: reduce_volatile<128>; grid=2 block=128; i32[256]:0:100 i32[2]
template <int Block> __global__ void reduce_volatile(const int *in, int *out) {
  __shared__ int s[Block];
  unsigned t = threadIdx.x;
  s[t] = in[blockIdx.x * Block + t];
  __syncthreads();
  if (t < 64)
    s[t] += s[t + 64];
  __syncthreads();
  if (t < 32)
    last_warp<Block>(s, t);
  if (t == 0)
    out[blockIdx.x] = s[0];
}
template __global__ void reduce_volatile<128>(const int *, int *);

// launch: block_votes; block=75; i32[75]:0:100 i32[75]
__global__ void block_votes(const int *in, int *out) {
  int value = in[threadIdx.x], rounds = 0;
  while (__syncthreads_or(value > 1))
    value /= 2, rounds += __syncthreads_count(value & 1);
  out[threadIdx.x] = 2 * rounds + (__syncthreads_and(value == 0) != 0);
}

// launch: hand_over; block=64; i32[32]
__global__ void hand_over(int *out) {
  __shared__ volatile int ready, message[32];
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  if (threadIdx.x >= 32) {
    message[threadIdx.x - 32] = threadIdx.x * threadIdx.x;
    __threadfence_block();
    __syncwarp();
    ready = 1;
  } else {
    while (!ready) {
    }
    out[threadIdx.x] = message[31 - threadIdx.x];
  }
}
