// CUB's block and warp collectives.
#include <cub/cub.cuh>

// launch: rms_norm; grid=2 block=96; f32[200] f32[200]:-2:2 i32:100
__global__ void rms_norm(float *out, const float *in, int size) {
  __shared__ float scale;
  float squares = 0;
  for (int i = threadIdx.x; i < size; i += blockDim.x)
    squares += in[blockIdx.x * size + i] * in[blockIdx.x * size + i];
  using BlockReduce = cub::BlockReduce<float, 1024>;
  __shared__ typename BlockReduce::TempStorage storage;
  squares =
      BlockReduce(storage).Reduce(squares, [](float a, float b) { return a + b; }, blockDim.x);
  if (threadIdx.x == 0)
    scale = rsqrtf(squares / size + 1e-6f);
  __syncthreads();
  for (int i = threadIdx.x; i < size; i += blockDim.x)
    out[blockIdx.x * size + i] = in[blockIdx.x * size + i] * scale;
}

// launch: arg_max; block=70; i32[70]:0:30 i32[3]
__global__ void arg_max(const int *in, int *out) {
  using Pair = cub::KeyValuePair<int, int>;
  __shared__ union {
    cub::BlockReduce<Pair, 70>::TempStorage pairs;
    cub::BlockReduce<int, 70>::TempStorage sums;
  } storage;
  Pair best = cub::BlockReduce<Pair, 70>(storage.pairs)
                  .Reduce(Pair(threadIdx.x, in[threadIdx.x]), cub::ArgMax());
  __syncthreads();
  int sum = cub::BlockReduce<int, 70>(storage.sums).Sum(in[threadIdx.x], 45);
  if (threadIdx.x == 0)
    out[0] = best.key, out[1] = best.value, out[2] = sum;
}

struct RunningTotal {
  int total;
  __device__ int operator()(int added) {
    total += added;
    return total - added;
  }
};

// launch: scan_tiles; block=32,2; i32[300]:0:9 i32[300] i32:300
__global__ void scan_tiles(const int *in, int *out, int n) {
  using Load = cub::BlockLoad<int, 32, 3, cub::BLOCK_LOAD_WARP_TRANSPOSE, 2>;
  using Scan = cub::BlockScan<int, 32, cub::BLOCK_SCAN_WARP_SCANS, 2>;
  using Store = cub::BlockStore<int, 32, 3, cub::BLOCK_STORE_DIRECT, 2>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;
  RunningTotal running{100};
  for (int base = 0; base < n; base += 192) {
    int items[3];
    Load(storage.load).Load(in + base, items, n - base, 0);
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(items, items, running);
    __syncthreads();
    Store(storage.store).Store(out + base, items, n - base);
    __syncthreads();
  }
}

// launch: running_maximum; block=50; i32[50]:0:1000 i32[150]
__global__ void running_maximum(const int *in, int *out) {
  using Scan = cub::BlockScan<int, 50>;
  __shared__ Scan::TempStorage storage;
  const auto larger = [](int a, int b) { return max(a, b); };
  int total;
  Scan(storage).InclusiveSum(in[threadIdx.x], out[threadIdx.x], total);
  __syncthreads();
  Scan(storage).ExclusiveScan(in[threadIdx.x], out[50 + threadIdx.x], 300, larger);
  out[100 + threadIdx.x] = total;
}

// launch: logical_warps; block=64; i32[64]:0:100 i32[132]
__global__ void logical_warps(const int *in, int *out) {
  __shared__ cub::WarpReduce<int, 16>::TempStorage reduce[4];
  __shared__ cub::WarpScan<int>::TempStorage scan[2];
  int t = threadIdx.x, total;
  cub::WarpScan<int>(scan[t / 32]).ExclusiveSum(in[t], out[t], total);
  out[64 + t] = total;
  int sum = cub::WarpReduce<int, 16>(reduce[t / 16]).Sum(in[t]);
  if (t % 16 == 0)
    out[128 + t / 16] = sum;
}
