// The runtime converts arguments and buffers, field by field.
// DEFINE: %{off} =
// DEFINE: %{run} = vkcc-run %t.spv --threads 1 --workgroup 1 --disable %{off}
// DEFINE: %{all} = %{run} -k scale -- 0.5 -3 [1,2.5] [4,-2000000000] [4000000000] > %t && \
// DEFINE:   %{run} -k step -- '{0.5,7,-2}' '[{1,1,2,3,-4,0,2},{5,6,7,8,9,1,3}]' >> %t && \
// DEFINE:   FileCheck %s < %t

// RUN: vkcc %s -w %{narrow} -o %t.spv
// REDEFINE: %{off} = float64,int64
// RUN: %{all}
// RUN: vkcc %s -w --float64=narrow -o %t.spv
// REDEFINE: %{off} = float64
// RUN: %{all}
// RUN: vkcc %s -w --int64=narrow -o %t.spv
// REDEFINE: %{off} = int64
// RUN: %{all}

// RUN: vkcc %s -w %{narrow} --emit=asm | FileCheck %s --check-prefix=ASM
// ASM-NOT: {{Float64|Int64|OpTypeFloat 64|OpTypeInt 64}}
// ASM: OpFunctionEnd
#include <vkcc/kernel.hpp>

// CHECK: reals = [0.5, 1.25]
// CHECK-NEXT: longs = [-12, 666666666]
// CHECK-NEXT: sizes = [2000000000]
VKCC_KERNEL void scale(double a, long b, double *reals, long *longs, unsigned long *sizes) {
  for (unsigned long i = 0; i < 2; ++i)
    reals[i] *= a;
  longs[0] *= b;
  longs[1] /= b;
  *sizes /= 2;
}

struct Settings {
  double dt;
  short tag;
  long shift;
};
struct Body {
  int tag;
  double position[3];
  struct {
    long id;
    bool alive;
  } state;
  float speed;
};

// CHECK-NEXT: bodies = [{7, {{.*}}1, 2, 4{{.*}}-6, false{{.*}}, 2}, {7, {{.*}}6, 7, 9.5{{.*}}7, true{{.*}}, 3}]
VKCC_KERNEL void step(Settings settings, Body *bodies) {
  for (Body *body = bodies; body != bodies + 2; ++body) {
    Body next = *body;
    next.tag = settings.tag;
    next.position[2] += settings.dt * next.speed;
    next.state.id += settings.shift;
    *body = next;
  }
}
