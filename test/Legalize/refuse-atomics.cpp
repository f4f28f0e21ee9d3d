// RUN: not vkcc %s -w -DTYPE=__int128 -o %t.spv 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: not vkcc %s -DTYPE=long --int64=emulate -o %t.spv 2>&1 | FileCheck %s --check-prefix=EMULATED
// RUN: vkcc %s -DTYPE=long -o %t.spv
#include <vkcc/kernel.hpp>

VKCC_KERNEL void count(TYPE *x) { __atomic_fetch_add(x, 1, __ATOMIC_RELAXED); }
// WIDE: refuse-atomics.cpp:[[@LINE-1]]:35: error: no device has atomics on more than 8 bytes; use a smaller type
// EMULATED: refuse-atomics.cpp:[[@LINE-2]]:35: error: a 64-bit atomic cannot be emulated; use a 32-bit type
