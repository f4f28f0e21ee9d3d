// A kernel that never ends is an error, and the program still exits. Debian's lavapipe would cut
// the loop short.
// REQUIRES: swiftshader
// RUN: vkcc %s --profile=baseline -o %t.spv
// RUN: %swiftshader VKCC_TIMEOUT_MS=300 not vkcc-run %t.spv --threads 1 -- [0] 2>&1 | FileCheck %s
// CHECK: error: timed out after 300 ms while running kernel 'forever'
#include <vkcc/kernel.hpp>

VKCC_KERNEL void forever(int *flag) {
  while (vkcc::atomic::add(flag, 0) == 0) {
  }
}
