// Each kernel here has a race of another kind.
// RUN: vkcc %s --check=race -o %t.spv && sh %S/Inputs/each.sh %s %t.spv | FileCheck %s
// RUN: vkcc %s --check=race --profile=baseline -o %t.spv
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

// CHECK: race: {{.*}}(kernel 'missing_barrier'
KERNEL(missing_barrier) {
  s[t] = t;
  out[t] = s[(t + 1) % 64];
}

// CHECK: race: {{.*}}(kernel 'reuse_without_barrier'
KERNEL(reuse_without_barrier) {
  s[t] = t;
  __syncthreads();
  out[t] = s[63 - t];
  s[t] = 0;
}

// CHECK: race: {{.*}}(kernel 'one_place'
KERNEL(one_place) {
  s[0] = t;
  __syncthreads();
  out[t] = s[0];
}

// CHECK: race: {{.*}}(kernel 'plain_sum'
KERNEL(plain_sum) {
  clear(s);
  s[0] += 1;
  __syncthreads();
  out[t] = s[0];
}

// CHECK: race: {{.*}}(kernel 'tree'
KERNEL(tree) {
  clear(s);
  for (int d = 32; d > 0; d /= 2)
    if (t < d)
      s[t] += s[t + d];
  out[0] = s[0];
}

// CHECK: race: {{.*}}(kernel 'scan_in_place'
KERNEL(scan_in_place) {
  clear(s);
  for (int d = 1; d < 64; d *= 2) {
    if (t >= d)
      s[t] += s[t - d];
    __syncthreads();
  }
  out[t] = s[t];
}

// CHECK: race: {{.*}}(kernel 'next_iteration'
KERNEL(next_iteration) {
  for (int i = 0; i < 3; ++i) {
    s[t] = i;
    __syncthreads();
    out[t] += s[t ^ 32];
  }
}

// CHECK: race: {{.*}}(kernel 'late_start'
KERNEL(late_start) {
  if (t == 0)
    s[0] = 0;
  atomicAdd(&s[0], 1);
}

// CHECK: race: {{.*}}(kernel 'early_total'
KERNEL(early_total) {
  clear(s);
  atomicAdd(&s[0], 1);
  out[t] = s[0];
}

// CHECK: race: {{.*}}(kernel 'histogram'
KERNEL(histogram) {
  clear(s);
  ++s[out[t] % 4];
}

// CHECK: race: {{.*}}(kernel 'warp_barrier_only'
KERNEL(warp_barrier_only) {
  s[t] = t;
  __syncwarp();
  out[t] = s[t ^ 32];
}

// CHECK: race: {{.*}}(kernel 'within_warp'
KERNEL(within_warp) {
  s[t] = t;
  out[t] = s[t ^ 1];
}

// CHECK: race: {{.*}}(kernel 'barrier_not_taken'
KERNEL(barrier_not_taken) {
  s[t] = t;
  if (out[64] != 0)
    __syncthreads();
  out[t] = s[63 - t];
}

// CHECK: race: {{.*}}(kernel 'fence_only'
KERNEL(fence_only) {
  s[t] = t;
  out[t] = s[t ^ 32];
  __threadfence_block();
}

// CHECK: race: {{.*}}(kernel 'bytes_of_words'
KERNEL(bytes_of_words) {
  clear(s);
  reinterpret_cast<char *>(s)[t] = 1;
  out[t] = s[t];
}

// CHECK: race: {{.*}}(kernel 'halo'
KERNEL(halo) {
  s[t] = t;
  if (t == 0)
    s[63] = -1;
  __syncthreads();
  out[t] = s[t];
}

// CHECK: race: {{.*}}(kernel 'dynamic'
KERNEL(dynamic) {
  extern __shared__ int more[];
  more[t] = t;
  out[t] = more[63 - t];
}

// CHECK: race: {{.*}}(kernel 'overlapping_arrays'
KERNEL(overlapping_arrays) {
  extern __shared__ int more[];
  int *second = more + 32;
  more[t] = t;
  second[t] = -t;
  __syncthreads();
  out[t] = more[t];
}

// CHECK: race: {{.*}}(kernel 'transposed'
KERNEL(transposed) {
  __shared__ int tile[8][8];
  tile[t / 8][t % 8] = t;
  out[t] = tile[t % 8][t / 8];
}

// CHECK: race: {{.*}}(kernel 'whole_struct'
KERNEL(whole_struct) {
  __shared__ int4 quads[64];
  quads[t] = {t, t, t, t};
  out[t] = quads[t ^ 32].z;
}

// CHECK: race: {{.*}}(kernel 'copied'
KERNEL(copied) {
  clear(s);
  memcpy(&s[t % 32], &out[t], 4);
}

// CHECK: race: {{.*}}(kernel 'volatile_across_warps'
KERNEL(volatile_across_warps) {
  volatile int *v = s;
  v[t] = t;
  out[t] = v[t ^ 32];
}

// CHECK: race: {{.*}}(kernel 'chosen_pointer'
KERNEL(chosen_pointer) {
  __shared__ int other[64];
  int *p = out[64] != 0 ? other : s;
  p[t] = t;
  out[t] = s[t ^ 32];
}
