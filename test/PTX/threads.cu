// Instructions that involve memory or other threads. The kernels check themselves.
// RUN: vkcc-nvcc -arch=sm_90 --vkcc-verify-each %s -o %t && %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
#include "../programs/Inputs/show.h"

#include <cassert>
#include <cuda_fp16.h>

using u64 = unsigned long long;
#define WORD(text, ...)                                                                            \
  [&] {                                                                                            \
    unsigned r;                                                                                    \
    asm volatile(text : "=r"(r) : __VA_ARGS__ : "memory");                                         \
    return r;                                                                                      \
  }()

__global__ void positions() {
  const unsigned index = threadIdx.y * blockDim.x + threadIdx.x, lane = index % 32;
  assert(WORD("mov.u32 %0, %%tid.y;", ) == threadIdx.y && WORD("mov.u32 %0, %%ntid.x;", ) == 8);
  assert(WORD("mov.u32 %0, %%ctaid.x;", ) == blockIdx.x && WORD("mov.u32 %0, %%nctaid.x;", ) == 2);
  assert(WORD("mov.u32 %0, %laneid;", ) == lane && WORD("mov.u32 %0, WARP_SZ;", ) == 32);
  assert(WORD("mov.u32 %0, %%warpid;", ) < WORD("mov.u32 %0, %%nwarpid;", ));
  assert(WORD("mov.u32 %0, %%lanemask_eq;", ) == 1U << lane);
  assert(WORD("mov.u32 %0, %%lanemask_lt;", ) == (1U << lane) - 1);
  assert(WORD("mov.u32 %0, %%lanemask_le;", ) == (2U << lane) - 1);
  assert(WORD("mov.u32 %0, %%lanemask_ge;", ) == -(1U << lane));
  assert(WORD("mov.u32 %0, %%lanemask_gt;", ) == -(2U << lane));
  assert(WORD("mov.u32 %0, %%dynamic_smem_size;", ) == 48);
}

__global__ void warps() {
  const unsigned lane = threadIdx.x % 32, x = 10 * lane;
  assert(WORD("shfl.sync.up.b32 %0, %1, 3, 0x1800, -1;", "r"(x)) == (lane % 8 < 3 ? x : x - 30));
  assert(WORD("{ .reg .pred p; .reg .b32 t; shfl.sync.down.b32 t|p, %1, 2, 20, -1; selp.b32 %0, t, "
              "1, p; }",
              "r"(x)) == (lane < 19 ? x + 20 : 1));
  assert(WORD("shfl.sync.bfly.b32 %0, %1, 5, 31, 0xffffffff;", "r"(x)) == 10 * (lane ^ 5));
  assert(WORD("shfl.sync.idx.b32 %0, %1, 18, 0x101f, -1;", "r"(x)) == 10 * (lane / 16 * 16 + 2));
#define VOTE(text) WORD("{ .reg .pred p; setp.lt.u32 p, %1, 5;" text "}", "r"(lane))
  assert(VOTE("vote.sync.ballot.b32 %0, !p, -1;") == ~31U);
  assert(VOTE("vote.sync.any.pred p, p, -1; selp.u32 %0, 1, 0, p;") == 1);
  assert(VOTE("vote.sync.all.pred p, p, -1; selp.u32 %0, 1, 0, p;") == 0);
  assert(VOTE("vote.sync.uni.pred p, p, -1; selp.u32 %0, 1, 0, p;") == 0);
  assert(WORD("match.any.sync.b64 %0, %1, -1;", "l"(u64(lane / 4) << 40)) == 15U << lane / 4 * 4);
  assert(WORD("{ .reg .pred p; match.all.sync.b32 %0|p, 7, -1; @!p mov.b32 %0, 1; }", ) == ~0U);
  assert(WORD("redux.sync.add.u32 %0, %1, -1;", "r"(x)) == 4960);
  assert(WORD("redux.sync.min.s32 %0, %1, -1;", "r"(x - 5)) == -5U);
  assert(WORD("redux.sync.max.u32 %0, %1, -1;", "r"(x - 5)) == -5U);
  assert(WORD("redux.sync.and.b32 %0, %1, -1;", "r"(lane | 64)) == 64);
  assert(WORD("redux.sync.or.b32 %0, %1, -1;", "r"(lane)) == 31);
  assert(WORD("redux.sync.xor.b32 %0, %1, -1;", "r"(lane + 1)) == 32);
  assert(__popc(__ballot_sync(
             ~0U, WORD("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }", ))) == 1);
  asm volatile("bar.warp.sync -1;");
  assert(WORD("activemask.b32 %0;", ) >> lane & 1);
  assert(VOTE("bar.red.popc.u32 %0, 0, p;") == 10);
  assert(VOTE("barrier.red.and.aligned.pred p, 1, p; selp.u32 %0, 1, 0, p;") == 0);
  assert(VOTE("bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p;") == 1);
}

__global__ void shared(const uint4 *from) {
  __shared__ unsigned before[64];
  __shared__ uint4 tiles[64];
  extern __shared__ short after[];
  const unsigned i = threadIdx.x, other = 63 - i, base = __cvta_generic_to_shared(tiles);
  before[i] = i;
  asm volatile("st.shared.u16 [%0], %1;" ::"r"(unsigned(__cvta_generic_to_shared(after + i))),
               "h"(short(-i))
               : "memory");
  if (i % 2)
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2;" ::"r"(base + 16 * i),
                 "l"(from + i), "n"(16));
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(base + 16 * i),
                 "l"(from + i), "r"(i % 4 * 4));
  asm volatile("cp.async.commit_group; cp.async.wait_group 0; bar.sync 1, 64;" ::: "memory");
  assert(tiles[other].y == (other % 4 ? 4 * other + 1 : 0) &&
         tiles[other].z == (other % 2 ? 4 * other + 2 : 0));
  assert(WORD("ld.shared.u32 %0, [%1+-12];", "r"(base + 32)) == 5);
  assert(WORD("{ .reg .u64 t; cvta.to.shared.u64 t, %1; ld.shared.s16 %0, [t]; }",
              "l"(after + other)) == -other);
  assert(*static_cast<unsigned *>(
             __cvta_shared_to_generic(__cvta_generic_to_shared(before) + 4 * other)) == other);
  asm volatile("barrier.sync 0; red.shared.add.u32 [%0], 1; bar.sync 0;" ::"r"(base) : "memory");
  assert(tiles[0].x == 64);
}

__constant__ int weights[2];
__global__ void spaces(int *global, void **slots) {
  __shared__ int in_shared;
  int in_local = 0;
  assert(__isGlobal(global) && __isShared(&in_shared) && __isLocal(&in_local) &&
         __isConstant(weights + 1));
  void *volatile *hidden = slots;
  hidden[0] = global, hidden[1] = &in_local, hidden[2] = &in_shared, hidden[3] = weights + 1;
  for (int i = 0; i < 4; ++i) {
    const void *p = hidden[i];
    assert(__isGlobal(p) + 2 * __isLocal(p) + 4 * __isShared(p) + 8 * __isConstant(p) == 1U << i);
    assert(WORD("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p; }", "l"(p)) ==
           (i == 2));
  }
}

__global__ void moves(uint4 *words) {
  uint4 v;
  u64 low, high;
  asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4+16];"
      : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
      : "l"(words));
  assert(v.x == 4 && v.w == 7);
  asm volatile("prefetch.global.L2 [%2]; ld.acquire.gpu.v2.u64 {%0, %1}, [%2];"
               : "=l"(low), "=l"(high)
               : "l"(words + 2)
               : "memory");
  asm volatile("st.release.gpu.v2.u64 [%0], {%2, %1}; membar.gl; fence.acq_rel.cta;" ::"l"(words),
               "l"(low), "l"(high)
               : "memory");
  assert(words->x == 10 && words->y == 11 && words->z == 8 && words->w == 9);
  asm volatile("st.global.cs.u8 [%0+1], 0x80; st.volatile.v2.f32 [%0+8], {1.0, 2.0};" ::"l"(words)
               : "memory");
  assert(WORD("ld.s8 %0, [%1+1];", "l"(words)) == -128U &&
         WORD("ld.relaxed.cta.u32 %0, [%1];", "l"(words)) == 0x800a);
  assert(WORD("{ .reg .b64 t, policy; createpolicy.fractional.L2::evict_last.b64 policy, 1.0; "
              "cvta.to.global.u64 t, %1;"
              "add.u64 t, t, 12; ld.global.L2::cache_hint.b32 %0, [t], policy; }",
              "l"(words)) == 0x40000000);
}

struct Totals {
  unsigned sum, wrapped, down, most, bits[3], winner, last;
  int least;
  float real;
  __half2 halves;
};
__global__ void atomics(Totals *t) {
  const unsigned i = threadIdx.x;
  assert(WORD("atom.global.add.u32 %0, [%1], 2;", "l"(&t->sum)) % 2 == 0);
  assert(WORD("atom.relaxed.gpu.inc.u32 %0, [%1], 9;", "l"(&t->wrapped)) < 10);
  assert(WORD("atom.dec.u32 %0, [%1], 9;", "l"(&t->down)) < 10);
  assert(WORD("atom.acq_rel.cta.exch.b32 %0, [%1], 5;", "l"(&t->last)) % 5 == 0);
  assert(__syncthreads_count(WORD("atom.cas.b32 %0, [%1], 0, %2;", "l"(&t->winner), "r"(i + 1)) ==
                             0) == 1);
  asm volatile("red.max.u32 [%0], %2; red.min.s32 [%1], %2;" ::"l"(&t->most), "l"(&t->least),
               "r"(i - 3)
               : "memory");
  asm volatile(
      "red.or.b32 [%0], %1; red.xor.b32 [%0+4], %1; red.and.b32 [%0+8], %1;" ::"l"(t->bits),
      "r"(i + 1)
      : "memory");
  asm volatile("red.add.f32 [%0], 0.5; red.add.noftz.f16x2 [%1], %2;" ::"l"(&t->real),
               "l"(&t->halves), "r"(0x40003c00)
               : "memory");
  __syncthreads();
  assert(t->sum == 128 && t->wrapped == 4 && t->down == 6 && t->last == 5 && t->most == ~0U &&
         t->least == -3);
  assert(t->bits[0] == 127 && t->bits[1] == 64 && t->bits[2] == 0 && t->real == 32);
  assert(__low2float(t->halves) == 64 && __high2float(t->halves) == 128);
}

// The flag lasts from one function to the next, and a register from one statement to the next.
__device__ unsigned add_first(unsigned a, unsigned b) {
  return WORD("add.cc.u32 %0, %1, %2;", "r"(a), "r"(b));
}
__device__ unsigned add_next(unsigned a, unsigned b) {
  return WORD("addc.u32 %0, %1, %2;", "r"(a), "r"(b));
}
__device__ void leave() { asm volatile("exit;"); }
__global__ void statements(unsigned *survivors) {
  unsigned x = threadIdx.x;
  assert(add_first(x, -2U) == x - 2);
  assert(add_next(7, 0) == 7 + (x >= 2));
  asm volatile("{ .reg .u32 kept; mul.lo.u32 kept, %0, 3;" ::"r"(x));
  asm volatile("" : "+r"(x));
  asm volatile("nanosleep.u32 1; add.u32 %0, %0, kept; }" : "+r"(x));
  if (x > 8)
    leave();
  atomicAdd(survivors, 1);
}

int main() {
  std::vector<unsigned> counting(256);
  for (unsigned i = 0; i < 256; ++i)
    counting[i] = i;
  uint4 *words = zeros<uint4>(64);
  OK(cudaMemcpy(words, counting.data(), 1024, cudaMemcpyDefault));
  unsigned *survivors = zeros<unsigned>(1), count = 0;
  positions<<<2, dim3(8, 6), 48>>>();
  warps<<<1, 64>>>();
  shared<<<1, 64, 128>>>(words);
  spaces<<<1, 1>>>(zeros<int>(1), zeros<void *>(4));
  moves<<<1, 1>>>(words);
  atomics<<<1, 64>>>(zeros<Totals>(1));
  statements<<<1, 8>>>(survivors);
  OK(cudaMemcpy(&count, survivors, sizeof count, cudaMemcpyDefault));
  return count != 3;
}
