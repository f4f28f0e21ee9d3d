// This number is just above the point halfway between two floats.
// REQUIRES: swiftshader
// RUN: vkcc %s --profile=baseline -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 1 -- [0xf0000081]
// RUN: %swiftshader %{run} > %t.with 2>&1 || true
// RUN: grep -F "x = [1332740097]" %t.with
// RUN: %swiftshader env VKCC_PROBES=double-rounding=0 %{run} > %t.without 2>&1 || true
// RUN: not grep -F "x = [1332740097]" %t.without
#include <vkcc/kernel.hpp>

VKCC_KERNEL void k(unsigned *x) { *x = __builtin_bit_cast(unsigned, float(*x)); }
