// Matrix products, from plain to tuned.
#include <cstdint>
#include <cuda_runtime.h>

#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#define FLOAT4(value) (reinterpret_cast<float4 *>(&(value))[0])

// launch: gemm_shared<8>; grid=2,2 block=64; i32:16 i32:16 i32:24 f32:1.5 f32[384]:-1:1 f32[384]:-1:1 f32:0.5 f32[256]:-1:1
template <const int BLOCK>
__global__ void gemm_shared(int M, int N, int K, float alpha, const float *A, const float *B,
                            float beta, float *C) {
  __shared__ float As[BLOCK * BLOCK], Bs[BLOCK * BLOCK];
  const uint col = threadIdx.x % BLOCK, row = threadIdx.x / BLOCK;
  A += blockIdx.x * BLOCK * K;
  B += blockIdx.y * BLOCK;
  C += blockIdx.x * BLOCK * N + blockIdx.y * BLOCK;
  float sum = 0.0;
  for (int k = 0; k < K; k += BLOCK) {
    As[row * BLOCK + col] = A[row * K + col];
    Bs[row * BLOCK + col] = B[row * N + col];
    __syncthreads();
    A += BLOCK;
    B += BLOCK * N;
    for (int i = 0; i < BLOCK; ++i)
      sum += As[row * BLOCK + i] * Bs[i * BLOCK + col];
    __syncthreads();
  }
  C[row * N + col] = alpha * sum + beta * C[row * N + col];
}
template __global__ void gemm_shared<8>(int, int, int, float, const float *, const float *, float,
                                        float *);

// launch: gemm_vectorized<16, 4, 4>; block=16; f32[320]:-1:1 f32[320]:-1:1 f32[256] i32:16 i32:20
template <int BM, int BK, int TM>
__global__ void __launch_bounds__(BM *BM / (TM * TM))
    gemm_vectorized(float *A, float *B, float *C, int N, int K) {
  __shared__ __align__(16) float As[BK][BM], Bs[BK][BM];
  const int t = threadIdx.x, row = t / (BM / TM) * TM, col = t % (BM / TM) * TM;
  __align__(16) float acc[TM][TM] = {{0.0f}}, a[TM], b[TM];
  for (int k0 = 0; k0 < K; k0 += BK) {
    float4 loaded = FLOAT4(A[t * K + k0]);
    As[0][t] = loaded.x, As[1][t] = loaded.y, As[2][t] = loaded.z, As[3][t] = loaded.w;
    FLOAT4(Bs[t / 4][t % 4 * 4]) = FLOAT4(B[(k0 + t / 4) * N + t % 4 * 4]);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < BK; k++) {
      FLOAT4(a[0]) = FLOAT4(As[k][row]);
      FLOAT4(b[0]) = FLOAT4(Bs[k][col]);
#pragma unroll
      for (int i = 0; i < TM * TM; i++)
        acc[i / TM][i % TM] = __fmaf_rn(a[i / TM], b[i % TM], acc[i / TM][i % TM]);
    }
    __syncthreads();
  }
#pragma unroll 2
  for (int i = 0; i < TM; i++)
    FLOAT4(C[(row + i) * N + col]) = FLOAT4(acc[i][0]);
}

// launch: gemm_double_buffered; block=8,8 tolerance=1e-14; f64[256]:-1:1 f64[256]:-1:1 f64[64] i32:32
__global__ void gemm_double_buffered(const double *A, const double *B, double *C, int K) {
  __shared__ double As[2][8][9], Bs[2][8][9];
  int x = threadIdx.x, y = threadIdx.y, stage = 0;
  As[0][y][x] = A[y * K + x];
  Bs[0][y][x] = B[y * 8 + x];
  double sum = 0;
  for (int tile = 0; tile < CEIL_DIV(K, 8); tile++, stage ^= 1) {
    __syncthreads();
    if (tile + 1 < CEIL_DIV(K, 8)) {
      As[stage ^ 1][y][x] = __ldg(&A[y * K + 8 * (tile + 1) + x]);
      Bs[stage ^ 1][y][x] = __ldg(B + (8 * (tile + 1) + y) * 8 + x);
    }
    for (int k = 0; k < 8; k++)
      sum = fma(As[stage][y][k], Bs[stage][k][x], sum);
  }
  C[y * 8 + x] = sum;
}

// launch: gemm_int8; block=6,5; i8[80]:-128:128 i8[96]:-128:128 i32[30] i32:16
__global__ void gemm_int8(const int8_t *A, const int8_t *Bt, int32_t *C, int K) {
  const int *a = reinterpret_cast<const int *>(A + threadIdx.y * K);
  const int *b = reinterpret_cast<const int *>(Bt + threadIdx.x * K);
  int sum = 0;
  for (int k = 0; k < K / 4; k++)
    sum = __dp4a(a[k], b[k], sum);
  C[threadIdx.y * blockDim.x + threadIdx.x] = sum;
}

// launch: gemv; grid=2 block=32,3; f32[500]:-1:1 f32[100]:-1:1 f32[5] i32:5 i32:100
__global__ void gemv(const float *matrix, const float *x, float *y, int rows, int columns) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row < rows) {
    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += warpSize)
      sum += __ldcs(matrix + row * columns + i) * __ldca(x + i);
    for (int offset = warpSize / 2; offset > 0; offset >>= 1)
      sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x == 0)
      __stcs(y + row, sum);
  }
}

void run(float *a, float *b, float *c, cudaStream_t stream) {
  gemm_vectorized<16, 4, 4><<<1, 16, 0, stream>>>(a, b, c, 16, 20);
}
