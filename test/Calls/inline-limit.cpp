// This would be 2^60 operations. It is refused from a count, before anything is inlined.
// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s
#include <vkcc/kernel.hpp>

template <int N> unsigned mix(unsigned x) {
  if constexpr (N == 0)
    return x * x + 1;
  else
    return mix<N - 1>(mix<N - 1>(x));
}

VKCC_KERNEL void huge(unsigned *x) { *x = mix<60>(*x); }
// CHECK: inline-limit.cpp:[[@LINE-1]]:{{[0-9]+}}: error: with its calls inlined, kernel 'huge' passes the limit of 1000000 operations; call large functions from fewer places
