// Warp operations that pair by their masks, across branches on data.
#define FULL 0xffffffffu

// launch: arms; block=40; i32[40]:0:2 i32[40] u32[40] i32[40] f64[40]
__global__ void arms(const int *flag, int *got, unsigned *votes, int *sum, double *wide) {
  __shared__ int board[40];
  const int t = threadIdx.x;
  const unsigned mask = t < 32 ? FULL : 0xff;
  if (flag[t]) {
    board[t] = 10 + t;
    __syncwarp(mask);
    got[t] = board[t ^ 1] + __shfl_xor_sync(mask, 100 * t, 2);
    votes[t] = __ballot_sync(mask, t % 3);
    sum[t] = __reduce_add_sync(mask, t) + __match_any_sync(mask, t / 4);
    wide[t] = __shfl_sync(mask, t + 0.25, 3);
  } else {
    board[t] = -t;
    __syncwarp(mask);
    got[t] = board[t ^ 2] - __shfl_xor_sync(mask, 7 * t, 4);
    votes[t] = ~__ballot_sync(mask, t % 5);
    sum[t] = __reduce_add_sync(mask, 2 * t) - __match_any_sync(mask, t / 4);
    wide[t] = __shfl_sync(mask, t + 0.5, 6);
  }
}

// launch: turns; block=32; i32[32]:0:4 i32[32] i32:4
__global__ void turns(const int *turn, int *out, int n) {
  int v = threadIdx.x;
  for (int i = 0; i < n; ++i)
    if (i == turn[threadIdx.x])
      v = __shfl_down_sync(FULL, 10 * v + i, 1);
  out[threadIdx.x] = v;
}

// launch: early_return; block=64; i32[64]:0:3 i32[64]
__global__ void early_return(const int *way, int *out) {
  const int t = threadIdx.x;
  if (way[t] == 0)
    return;
  if (way[t] == 1) {
    out[t] = __popc(__ballot_sync(FULL, t & 1));
    return;
  }
  out[t] = 100 + __popc(__ballot_sync(FULL, t & 2));
}

// launch: halves_apart; block=32; i32[32]:0:2 i32[32]
__global__ void halves_apart(const int *flag, int *out) {
  const int t = threadIdx.x;
  const unsigned half = t < 16 ? 0xffff : 0xffff0000;
  int v = t;
  if (flag[t])
    v = __shfl_xor_sync(half, v, 5) + 1;
  if (t < 16)
    out[t] = 1;
  if (!flag[t])
    v = __shfl_xor_sync(half, 2 * v, 3);
  out[t] += __shfl_xor_sync(FULL, v, 16);
}

// launch: around_barrier; block=64; i32[64]:0:2 i32[64] i32:3
__global__ void around_barrier(const int *flag, int *out, int n) {
  __shared__ int board[64];
  int v = threadIdx.x;
  for (int i = 0; i < n; ++i) {
    v = flag[threadIdx.x] ? __shfl_xor_sync(FULL, v, 1) + 1 : __shfl_xor_sync(FULL, v, 2) * 3;
    board[threadIdx.x] = v;
    __syncthreads();
    v += board[63 - threadIdx.x];
    __syncthreads();
    v = v & 4 ? __shfl_up_sync(FULL, v, 1) - 5 : __shfl_up_sync(FULL, v + 1, 3);
  }
  out[threadIdx.x] = v;
}
