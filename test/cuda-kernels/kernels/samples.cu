// Kernels in the manner of programming guides, with a whole host program around them.
#include <cuda_runtime.h>
#include <stdio.h>

#include <iostream>
#include <vector>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    cudaError_t status = (call);                                                                   \
    if (status != cudaSuccess) {                                                                   \
      std::cerr << cudaGetErrorString(status) << std::endl;                                        \
      exit(EXIT_FAILURE);                                                                          \
    }                                                                                              \
  } while (0)

// launch: vector_add<float>; grid=2 block=32; f32[50]:-1:1 f32[50]:-1:1 f32[50] u64:50
// launch: vector_add<double>; grid=1 block=7 tolerance=0; f64[50]:-1:1 f64[50]:-1:1 f64[50] u64:50
template <typename T>
__global__ void vector_add(const T *__restrict__ a, const T *__restrict__ b, T *c, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    c[i] = a[i] + b[i];
}

// launch: reverse; block=37 shared=148; i32[37]:0:1000 i32:37
__global__ void reverse(int *data, int n) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[n - 1 - threadIdx.x];
}

template <class T> struct SharedMemory {
  __device__ operator T *() {
    extern __shared__ __align__(16) unsigned char bytes[];
    return reinterpret_cast<T *>(bytes);
  }
};

// launch: reduce_tree<double>; grid=3 block=64 shared=512 tolerance=1e-15; f64[150]:0:1 f64[3] u32:150
template <class T> __global__ void reduce_tree(const T *in, T *out, unsigned n) {
  T *partial = SharedMemory<T>();
  unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  partial[tid] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
    if (tid < s)
      partial[tid] += partial[tid + s];
    __syncthreads();
  }
  if (tid == 0)
    out[blockIdx.x] = partial[0];
}

// launch: carve_shared; block=16 shared=208; f32[16]:0:9 f64[16]
__global__ void carve_shared(const float *in, double *out) {
  extern __shared__ double wide[];
  float *narrow = (float *)&wide[blockDim.x];
  char *flags = (char *)&narrow[blockDim.x];
  int t = threadIdx.x;
  wide[t] = in[t] * 0.5;
  narrow[t] = in[t];
  flags[t] = in[t] > 4;
  __syncthreads();
  out[t] = flags[t ^ 1] ? wide[t ^ 2] : narrow[t ^ 3];
}

// launch: early_exit; grid=2 block=48; i32[70]:0:99 i32[70] i32:70
__global__ void early_exit(const int *in, int *out, int n) {
  __shared__ int tile[48];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  tile[threadIdx.x] = in[i];
  for (int step = 1; step < 8; step *= 2) {
    __syncthreads();
    int other = threadIdx.x >= step ? tile[threadIdx.x - step] : 0;
    __syncthreads();
    tile[threadIdx.x] += other;
  }
  out[i] = tile[threadIdx.x];
}

// launch: bitonic_sort; block=64; u32[64]:0:4e9
__global__ void __launch_bounds__(64, 2) bitonic_sort(unsigned *values) {
  static __shared__ unsigned s[64];
  const unsigned tid = threadIdx.x;
  s[tid] = values[tid];
  __syncthreads();
  for (unsigned k = 2; k <= 64; k *= 2)
    for (unsigned j = k / 2; j > 0; j /= 2) {
      unsigned other = tid ^ j;
      if (other > tid && (s[tid] > s[other]) == ((tid & k) == 0)) {
        unsigned moved = s[tid];
        s[tid] = s[other];
        s[other] = moved;
      }
      __syncthreads();
    }
  values[tid] = s[tid];
}

// launch: positions; grid=2,1,2 block=3,2,2; u32[48]
__global__ void positions(unsigned *out) {
  const dim3 size = blockDim;
  const uint3 at = threadIdx;
  unsigned block = blockIdx.z * gridDim.x * gridDim.y + blockIdx.x;
  out[block * 12 + (at.z * size.y + at.y) * size.x + at.x] =
      at.x + 10 * at.y + 100 * at.z + 1000 * block + warpSize;
}

// launch: hello; grid=2 block=2; f32[4]:0:100
__global__ void hello(const float *values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(values[i] >= 0 && "the input is positive");
  printf("block %d, thread %2u: %8.3f %s %llx\n", blockIdx.x, threadIdx.x, values[i],
         i % 2 ? "odd" : "even", 1ULL << (i + 40));
}

int main() {
  std::vector<float> host(50, 1.0f);
  float *a;
  double *d;
  CHECK(cudaMalloc(&a, 50 * sizeof(float)));
  CHECK(cudaMalloc((void **)&d, 150 * sizeof(double)));
  CHECK(cudaMemcpy(a, host.data(), 50 * sizeof(float), cudaMemcpyHostToDevice));
  vector_add<<<dim3(2), 32>>>(a, a, a, 50);
  vector_add<double><<<1, 7, 0, 0>>>(d, d, d, 50);
  reduce_tree<<<3, 64, 64 * sizeof(double)>>>(d, d, 150);
  CHECK(cudaDeviceSynchronize());
  std::cout << "done\n";
}
