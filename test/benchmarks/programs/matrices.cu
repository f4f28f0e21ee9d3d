// Times matrix products of 4096³. Build it with nvcc and with vkcc-nvcc, and run one after the other;
// docs/performance.md has the commands.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <mma.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

using namespace nvcuda::wmma;

constexpr int n = 4096, side = 128, depth = 32, pitch = depth + 8;

/// Rows of `a` and columns of `b` have their elements together. Eight warps take 64 by 32 each.
struct Tiles {
  __align__(32) half a[side][pitch], b[side][pitch];

  __device__ void fill(const half *all_a, const half *all_b, int first) {
    __syncthreads();
    for (int i = threadIdx.x; i < side * depth / 8; i += 256) {
      const int line = i / 4, k = i % 4 * 8;
      *(uint4 *)&a[line][k] = *(const uint4 *)&all_a[(blockIdx.y * side + line) * n + first + k];
      *(uint4 *)&b[line][k] = *(const uint4 *)&all_b[(blockIdx.x * side + line) * n + first + k];
    }
    __syncthreads();
  }
};

__global__ void with_wmma(const half *a, const half *b, float *c) {
  __shared__ Tiles tiles;
  const int row = threadIdx.x / 128 * 64, column = threadIdx.x / 32 % 4 * 32;
  fragment<accumulator, 16, 16, 16, float> sums[4][2];
#pragma unroll
  for (int i = 0; i < 8; ++i)
    fill_fragment(sums[i / 2][i % 2], 0);
  for (int first = 0; first < n; first += depth) {
    tiles.fill(a, b, first);
#pragma unroll
    for (int k = 0; k < depth; k += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> left;
      fragment<matrix_b, 16, 16, 16, half, col_major> right[2];
#pragma unroll
      for (int j = 0; j < 2; ++j)
        load_matrix_sync(right[j], &tiles.b[column + 16 * j][k], pitch);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        load_matrix_sync(left, &tiles.a[row + 16 * i][k], pitch);
#pragma unroll
        for (int j = 0; j < 2; ++j)
          mma_sync(sums[i][j], left, right[j], sums[i][j]);
      }
    }
  }
  c += (blockIdx.y * side + row) * n + blockIdx.x * side + column;
#pragma unroll
  for (int i = 0; i < 8; ++i)
    store_matrix_sync(c + i / 2 * 16 * n + i % 2 * 16, sums[i / 2][i % 2], n, mem_row_major);
}

__device__ void load_four(unsigned (&to)[4], const half *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(unsigned(__cvta_generic_to_shared(row))));
}

__global__ void with_mma(const half *a, const half *b, float *c) {
  __shared__ Tiles tiles;
  const int lane = threadIdx.x % 32, row = threadIdx.x / 128 * 64,
            column = threadIdx.x / 32 % 4 * 32;
  float sums[4][4][4] = {};
  for (int first = 0; first < n; first += depth) {
    tiles.fill(a, b, first);
#pragma unroll
    for (int k = 0; k < depth; k += 16) {
      unsigned left[4], right[2][4];
#pragma unroll
      for (int j = 0; j < 2; ++j)
        load_four(right[j], &tiles.b[column + 16 * j + lane / 16 * 8 + lane % 8][k + (lane & 8)]);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        load_four(left, &tiles.a[row + 16 * i + lane % 16][k + lane / 16 * 8]);
#pragma unroll
        for (int j = 0; j < 4; ++j)
          asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
              "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
              : "+f"(sums[i][j][0]), "+f"(sums[i][j][1]), "+f"(sums[i][j][2]), "+f"(sums[i][j][3])
              : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]),
                "r"(right[j / 2][j % 2 * 2]), "r"(right[j / 2][j % 2 * 2 + 1]));
      }
    }
  }
  c += (blockIdx.y * side + row + lane / 4) * n + blockIdx.x * side + column + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    const float *pair = &sums[i / 8][i / 2 % 4][i % 2 * 2];
    *(float2 *)&c[(i / 8 * 16 + i % 2 * 8) * n + i / 2 % 4 * 8] = {pair[0], pair[1]};
  }
}

/// Eighths from -1 to 1, so that every sum is exact.
template <class T> T *upload(unsigned seed) {
  std::vector<T> values(n * n);
  for (T &value : values)
    value = T(float((seed = seed * 1664525 + 1013904223) >> 28) / 8 - 1);
  T *copy = nullptr;
  cudaMalloc(&copy, n * n * sizeof(T));
  cudaMemcpy(copy, values.data(), n * n * sizeof(T), cudaMemcpyDefault);
  return copy;
}

/// The digest of the result must be the same under both compilers.
template <class Result, class Run> void report(const char *name, const Result *c, Run run) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  // An idle GPU takes a while to raise its clock.
  run();
  for (const auto begun = std::chrono::steady_clock::now();
       std::chrono::steady_clock::now() - begun < std::chrono::milliseconds(300);) {
    run();
    cudaDeviceSynchronize();
  }
  std::vector<float> times(7);
  for (float &time : times) {
    cudaEventRecord(start);
    for (int i = 0; i < 5; ++i)
      run();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&time, start, end);
  }
  std::sort(times.begin(), times.end());
  std::vector<Result> result(n * n);
  const cudaError_t error = cudaMemcpy(result.data(), c, n * n * sizeof(Result), cudaMemcpyDefault);
  double digest = 0;
  for (int i = 0; i < n * n; ++i)
    digest += double(float(result[i])) * (i % 251);
  std::printf("%-18s %7.1f TFLOP/s  digest %.0f  %s\n", name, 5 * 2e-9 * n * n * n / times[3],
              digest, cudaGetErrorName(error));
}

template <class T, class Factor>
void report_gemm(cublasHandle_t handle, const char *name, cudaDataType type,
                 cublasComputeType_t compute) {
  T *a = upload<T>(1), *b = upload<T>(2), *c = upload<T>(3);
  const Factor one = 1, zero = 0;
  for (const int layout : {0, 1, 2}) {
    char title[32];
    std::snprintf(title, sizeof title, "%s %c%c", name, "NT"[layout / 2], "NT"[layout % 2]);
    report(title, c, [&] {
      cublasGemmEx(handle, cublasOperation_t(layout / 2), cublasOperation_t(layout % 2), n, n, n,
                   &one, a, type, n, b, type, n, &zero, c, type, n, compute, CUBLAS_GEMM_DEFAULT);
    });
  }
}

int main() {
  const half *a = upload<half>(1), *b = upload<half>(2);
  float *c = upload<float>(3);
  const dim3 grid(n / side, n / side);
  report("wmma", c, [&] { with_wmma<<<grid, 256>>>(a, b, c); });
  report("mma.sync", c, [&] { with_mma<<<grid, 256>>>(a, b, c); });
  cublasHandle_t handle;
  cublasCreate(&handle);
  report_gemm<float, float>(handle, "float gemm", CUDA_R_32F, CUBLAS_COMPUTE_32F);
  report_gemm<half, float>(handle, "half gemm", CUDA_R_16F, CUBLAS_COMPUTE_32F);
  report_gemm<__nv_bfloat16, float>(handle, "bfloat16 gemm", CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  report_gemm<double, double>(handle, "double gemm", CUDA_R_64F, CUBLAS_COMPUTE_64F);
}
