// `mbarrier`, bulk copies and the timer, alone and under libcu++. The kernels check themselves.
// RUN: vkcc-nvcc -arch=sm_90 --vkcc-verify-each %s -o %t && %t
// RUN: vkcc-nvcc -arch=sm_80 %s -o %t && %t
// RUN: vkcc-nvcc -arch=sm_75 %s -o %t && env VKCC_DISABLE=clock %t untimed
//
// Only emulated warps can run a kernel whose lanes wait for each other.
// RUN: vkcc -arch=sm_90 %s -k copy --emit=json -o - | grep '"warps"'
// RUN: vkcc -arch=sm_90 %s -k hand_over --emit=json -o - | not grep '"warps"'
#include "../programs/Inputs/show.h"

#include <cassert>
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/latch>

#pragma nv_diag_suppress static_var_with_dynamic_init

using Barrier = cuda::barrier<cuda::thread_scope_block>;
using Latch = cuda::latch<cuda::thread_scope_block>;
constexpr int threads = 96;

/// Each round, a thread takes the value that one in another warp left.
__global__ void rotate(int *out) {
  __shared__ Barrier barrier;
  __shared__ int values[threads];
  if (threadIdx.x == 0)
    init(&barrier, threads);
  __syncthreads();
  int value = threadIdx.x;
  for (int round = 0; round < 5; ++round) {
    values[threadIdx.x] = value;
    Barrier::arrival_token token = barrier.arrive();
    barrier.wait(cuda::std::move(token));
    value = values[(threadIdx.x + 33) % threads];
    barrier.arrive_and_wait();
  }
  assert(value == int(threadIdx.x + 5 * 33) % threads);
  // The others go on without the first warp.
  if (threadIdx.x < 32)
    return barrier.arrive_and_drop();
  for (int round = 0; round < 2; ++round) {
    values[threadIdx.x] = round + 1;
    barrier.arrive_and_wait();
    atomicAdd(out, values[127 - threadIdx.x]);
    barrier.arrive_and_wait();
  }
}

__global__ void copy(const int *in) {
  __shared__ Barrier barrier;
  __shared__ alignas(Latch) char room[sizeof(Latch)];
  __shared__ alignas(16) int tile[128];
  if (threadIdx.x == 0) {
    init(&barrier, threads);
    new (room) Latch(threads);
  }
  __syncthreads();
  for (int start = 0; start < 256; start += 128) {
    cuda::memcpy_async(cooperative_groups::this_thread_block(), tile, in + start,
                       cuda::aligned_size_t<16>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    assert(tile[127 - threadIdx.x] == start + 127 - int(threadIdx.x));
    __syncthreads();
  }
  reinterpret_cast<Latch *>(room)->arrive_and_wait();
}

/// A phase lasts until both its arrivals and its bytes have come.
__global__ void phases(int *data) {
#if __CUDA_ARCH__ >= 900
  __shared__ unsigned long long barrier;
  __shared__ alignas(16) int tile[8];
  const unsigned at = __cvta_generic_to_shared(&barrier), to = __cvta_generic_to_shared(tile);
  const auto has_ended = [&](unsigned parity) {
    unsigned ended;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2;"
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(ended)
                 : "r"(at), "r"(parity)
                 : "memory");
    return ended != 0;
  };
  unsigned pending;
  asm volatile("{ .reg .b64 token; mbarrier.init.shared.b64 [%1], 4; fence.proxy.async;"
               "mbarrier.arrive.noComplete.shared.b64 token, [%1], 3;"
               "mbarrier.pending_count.b64 %0, token;"
               "mbarrier.arrive.expect_tx.shared.b64 _, [%1], 32; }"
               : "=r"(pending)
               : "r"(at)
               : "memory");
  assert(pending == 4 && !has_ended(0));
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 32, "
               "[%2];" ::"r"(to),
               "l"(data + 8), "r"(at)
               : "memory");
  while (!has_ended(0)) {
  }
  assert(tile[7] == 15 && !has_ended(1));
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;"
               "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
               "mbarrier.arrive.shared.b64 _, [%2], 3;"
               "cp.async.mbarrier.arrive.noinc.shared.b64 [%2];" ::"l"(data),
               "r"(to), "r"(at)
               : "memory");
  while (!has_ended(1)) {
  }
  assert(data[3] == 11 && data[4] == 4);
#endif
}

/// One lane produces for the others of its warp.
__global__ void hand_over() {
#if __CUDA_ARCH__ >= 800
  __shared__ Barrier full, empty;
  __shared__ int value;
  if (threadIdx.x == 0) {
    init(&full, threads);
    init(&empty, threads);
  }
  __syncthreads();
  int sum = 0;
  if (threadIdx.x == 5) {
    for (int i = 0; i < 5; ++i) {
      empty.arrive_and_wait();
      value = i * i;
      (void)full.arrive();
    }
  } else {
    for (int i = 0; i < 5; ++i) {
      (void)empty.arrive();
      full.arrive_and_wait();
      sum += value;
    }
  }
  assert(__shfl_xor_sync(~0U, sum, 1) == (threadIdx.x == 4 ? 0 : 30));
#endif
}

__global__ void read_timer(unsigned long long *time) {
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*time));
}

int main(int argc, char **) {
  std::vector<int> counting(256);
  for (int i = 0; i < 256; ++i)
    counting[i] = i;
  int *data = zeros<int>(256), *total = zeros<int>(1), sum = 0;
  OK(cudaMemcpy(data, counting.data(), 1024, cudaMemcpyDefault));
  rotate<<<2, threads>>>(total);
  copy<<<1, threads>>>(data);
  phases<<<1, 1>>>(data);
  hand_over<<<1, threads>>>();
  OK(cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDefault));
  assert(sum == 2 * 64 * 3);
  if (argc > 1)
    return 0;

  unsigned long long *stamps = zeros<unsigned long long>(2), times[2];
  read_timer<<<1, 1>>>(stamps);
  OK(cudaDeviceSynchronize());
  const timespec pause{0, 20'000'000};
  nanosleep(&pause, nullptr);
  read_timer<<<1, 1>>>(stamps + 1);
  OK(cudaMemcpy(times, stamps, sizeof times, cudaMemcpyDefault));
  return times[1] - times[0] < 19'000'000;
}
