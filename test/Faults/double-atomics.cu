// The bits of a double are exchanged. Without the workaround the driver aborts, but only on some
// processors, so that is not tested.
// REQUIRES: lavapipe22
// RUN: vkcc %s -o %t.spv
// RUN: vkcc-run %t.spv --groups 1 --workgroup 1 -- [0,0x4018000000000000] [3] > %t.out
// RUN: grep -Fx "bits = [4618441417868443648, 5]" %t.out
__global__ void k(unsigned long long *bits, const double *x) {
  atomicExch(bits, __double_as_longlong(*x * 2));
  atomicCAS(bits + 1, __double_as_longlong(*x + 3), 5);
}
