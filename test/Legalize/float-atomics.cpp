// A module has versions with and without the device's atomic additions, and runs either way.
// RUN: vkcc %s -o %t.spv && vkcc %s --emit=asm | FileCheck %s --check-prefix=CODE
// CODE: %add = OpFunction
// CODE-NOT: OpAtomicFAddEXT
// CODE: %add_atomics = OpFunction
// CODE: OpAtomicFAddEXT
// DEFINE: %{run} = vkcc-run %t.spv --groups 2 --workgroup 8
// RUN: %{run} -- [16777216] [0.5] | FileCheck %s
// RUN: %{run} --disable float-atomics -- [16777216] [0.5] | FileCheck %s
// CHECK: wide = [16777232]
// CHECK: single = [16.5]
#include <vkcc/kernel.hpp>

VKCC_KERNEL void add(double *wide, float *single) {
  VKCC_SHARED float local;
  local = 0;
  vkcc::barrier();
  vkcc::atomic::add(wide, 1.0);
  vkcc::atomic::add(&local, 1.0F);
  vkcc::barrier();
  if (vkcc::local_id(0) == 0)
    vkcc::atomic::add(single, local);
}
