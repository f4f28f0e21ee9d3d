// The checks find nothing in these.
// RUN: vkcc %s --check=all -o %t.spv && sh %S/Inputs/each.sh %s %t.spv | FileCheck %s
// RUN: vkcc %s --check=all --profile=baseline -o %t.spv
// RUN: %if swiftshader %{ %swiftshader sh %S/Inputs/each.sh %s %t.spv | FileCheck %s %}
#define KERNEL(name)                                                                               \
  __device__ void name##_in(int *out, int *s, int t);                                              \
  __global__ void name(int *out) {                                                                 \
    __shared__ int s[64];                                                                          \
    name##_in(out, s, threadIdx.x);                                                                \
  }                                                                                                \
  __device__ void name##_in(int *out, int *s, int t)

__device__ void clear(int *s) {
  s[threadIdx.x] = 0;
  __syncthreads();
}

// CHECK: own_element is clean
KERNEL(own_element) {
  s[t] = t;
  out[t] = s[t];
}

// CHECK: tree is clean
KERNEL(tree) {
  clear(s);
  for (int d = 32; d > 0; d /= 2) {
    if (t < d)
      s[t] += s[t + d];
    __syncthreads();
  }
  out[t] = s[0];
}

// CHECK: atomics is clean
KERNEL(atomics) {
  clear(s);
  atomicAdd(&s[t % 4], 1);
  __syncthreads();
  out[t] = s[0];
}

// CHECK: warp_barrier is clean
KERNEL(warp_barrier) {
  s[t] = t;
  __syncwarp();
  out[t] = s[t ^ 1];
  __syncwarp();
  s[t] = 0;
}

// CHECK: volatile_in_warp is clean
KERNEL(volatile_in_warp) {
  volatile int *v = s;
  clear(s);
  if (t < 32)
    for (int d = 16; d > 0; d /= 2)
      v[t] += v[t + d];
  out[t] = t;
}

// CHECK: same_value is clean
KERNEL(same_value) {
  s[0] = 1;
  __syncthreads();
  out[t] = s[0];
}

// CHECK: neighbouring_bytes is clean
KERNEL(neighbouring_bytes) {
  reinterpret_cast<char *>(s)[t] = t;
  __syncthreads();
  out[t] = s[t / 4];
}

// CHECK: early_return is clean
KERNEL(early_return) {
  s[t] = t;
  if (t >= 40)
    return;
  __syncthreads();
  out[t] = s[39 - t];
}

// CHECK: dynamic is clean
KERNEL(dynamic) {
  extern __shared__ int more[];
  more[t] = t;
  __syncthreads();
  s[t] = more[63 - t];
  out[t] = s[t];
}
