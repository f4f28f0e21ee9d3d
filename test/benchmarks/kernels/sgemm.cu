// Matrix multiplication with a 128 × 128 tile per block in shared memory, and an 8 × 8 tile per
// thread in registers. n is a multiple of the tile.

constexpr int tile = 128;
constexpr int per_thread = 8;
constexpr int side = tile / per_thread;
constexpr int threads = side * side;

constexpr int depth = 8;

__global__ void sgemm(const float *a, const float *b, float *c, int n) {
  __shared__ float a_tile[depth][tile];
  __shared__ float b_tile[depth][tile];
  int t = threadIdx.x;
  int row = t / side * per_thread;
  int col = t % side * per_thread;
  int block_row = blockIdx.y * tile;
  int block_col = blockIdx.x * tile;

  float sum[per_thread][per_thread] = {};
  for (int k0 = 0; k0 < n; k0 += depth) {
#pragma unroll
    for (int load = 0; load < tile * depth; load += threads) {
      int i = load + t;
      a_tile[i % depth][i / depth] = a[(block_row + i / depth) * n + k0 + i % depth];
      b_tile[i / tile][i % tile] = b[(k0 + i / tile) * n + block_col + i % tile];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; k++) {
      float a_column[per_thread], b_row[per_thread];
#pragma unroll
      for (int i = 0; i < per_thread; i++) {
        a_column[i] = a_tile[k][row + i];
        b_row[i] = b_tile[k][col + i];
      }
#pragma unroll
      for (int i = 0; i < per_thread; i++)
#pragma unroll
        for (int j = 0; j < per_thread; j++)
          sum[i][j] += a_column[i] * b_row[j];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < per_thread; i++)
#pragma unroll
    for (int j = 0; j < per_thread; j++)
      c[(block_row + row + i) * n + block_col + col + j] = sum[i][j];
}
