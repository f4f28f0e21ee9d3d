// Shared memory, atomics and subgroup operations on narrowed numbers.
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --disable float64,int64
// DEFINE: %{all} = %{run} -k atomics -- [0,0,0,-1,5] [0,4000000000] [0,100] > %t && \
// DEFINE:   %{run} -k references -- out:4 >> %t && \
// DEFINE:   %{run} -k shared --shared 512 -- out:2 >> %t && \
// DEFINE:   %{run} -k lanes -- out:4 >> %t && FileCheck %s < %t
// RUN: vkcc %s %{narrow} --check=overflow -o %t.spv
// RUN: %{all}
// RUN: vkcc %s -w --profile=baseline %{narrow} -o %t.spv
// RUN: %{all}
#include <vkcc/kernel.hpp>

#include <atomic>

namespace atomic = vkcc::atomic;
namespace subgroup = vkcc::subgroup;

// CHECK: longs = [-496, -31, -64, -32, 37]
// CHECK-NEXT: sizes = [3000000031, 3999999968]
// CHECK-NEXT: reals = [248, 0.5]
VKCC_KERNEL VKCC_WORKGROUP(32) void atomics(long *longs, unsigned long *sizes, double *reals) {
  const long id = vkcc::local_id(0);
  atomic::sub(longs, id);
  atomic::min(longs + 1, -id);
  std::atomic_ref(longs[2]).fetch_add(-2);
  atomic::bit_and(longs + 3, ~id);
  for (long seen = 0, old = 0; (old = atomic::cas(longs + 4, seen, seen + 1)) != seen;)
    seen = old;
  atomic::max(sizes, 3000000000UL + id);
  atomic::sub(sizes + 1, 1);
  atomic::add(reals, id * 0.5);
  atomic::min(reals + 1, id + 0.5);
}

// CHECK-NEXT: cells = [0.25, 4.5, 1.5, 2.5]
VKCC_KERNEL VKCC_WORKGROUP(1) void references(double *cells) {
  std::atomic_ref(cells[0]).fetch_add(0.25);
  const std::atomic_ref cell(cells[1]);
  cell = 1.5;
  while (!cell.compare_exchange_strong(cells[2], 2.5)) {
  }
  cells[3] = cell.exchange(cells[2] * 3);
}

struct Sample {
  char tag;
  double value;
  long weight;
};

// The sums of -i * i / 2 and of i + 1, for i below 32.
// CHECK-NEXT: out = [-5208, 528]
VKCC_KERNEL VKCC_WORKGROUP(32) void shared(double *out) {
  VKCC_SHARED Sample samples[32];
  double *reals = vkcc::dynamic_shared<double>();
  long *longs = reinterpret_cast<long *>(vkcc::dynamic_shared<char>() + 32 * sizeof(double));
  const int id = vkcc::local_id(0);
  samples[id] = {1, id * 0.5, -id};
  reals[id] = id;
  longs[id] = 1;
  vkcc::barrier();
  for (int i = 0; id == 0 && i < 32; ++i) {
    out[0] += samples[i].value * samples[i].weight * samples[i].tag;
    out[1] += reals[i] + longs[i];
  }
}

// CHECK-NEXT: wrong = [0, 0, 0, 0]
VKCC_KERNEL VKCC_WORKGROUP(32) void lanes(int *wrong) {
  const long lane = subgroup::lane(), size = subgroup::size();
  const Sample other = subgroup::shuffle_xor(Sample{2, lane + 0.5, -lane}, 1);
  atomic::add(wrong,
              other.tag != 2 || other.value != (lane ^ 1) + 0.5 || other.weight != -(lane ^ 1));
  atomic::add(wrong + 1, subgroup::sum(lane * 0.5) != size * (size - 1) / 4.0);
  atomic::add(wrong + 2, subgroup::min(-lane) != 1 - size || subgroup::max(-lane) != 0);
  atomic::add(wrong + 3, subgroup::min(4000000000UL + lane) / 2 != 2000000000);
}
