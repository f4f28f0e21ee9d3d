#include <vkcc/kernel.hpp>

VKCC_KERNEL void third(double *x) { *x /= 3; }

// A profile emulates float64, unless an option says otherwise.
// DEFINE: %{third} = vkcc-run %t.spv -k third --threads 1 --workgroup 1 --disable float64 -- [1]
// RUN: vkcc %s --profile=no-fp64 -o %t.spv && %{third} | FileCheck %s --check-prefix=EXACT
// RUN: vkcc %s --profile=baseline -o %t.spv && %{third} | FileCheck %s --check-prefix=EXACT
// EXACT: x = [0.3333333333333333]
// RUN: vkcc %s --without-float64=narrow --profile=no-fp64 -o %t.spv
// RUN: %{third} | FileCheck %s --check-prefix=NARROW
// RUN: vkcc %s --float64=narrow --profile=baseline -o %t.spv
// RUN: %{third} | FileCheck %s --check-prefix=NARROW
// NARROW: x = [0.3333333432674408]

// RUN: vkcc %s --profile=baseline --emit=asm | grep OpCapability | FileCheck %s --implicit-check-not=OpCapability
// CHECK: OpCapability Shader

// A module that depends on the width is emulated instead, unless --float64 asks for narrowing.
// RUN: vkcc %s -DBITS --profile=no-fp64 --without-float64=narrow -Rnarrow -o %t.spv 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: %{third} | FileCheck %s --check-prefix=EXACT
// RUN: not vkcc %s -DBITS --profile=no-fp64 --float64=narrow -o %t.spv
#ifdef BITS
// WHY: :[[@LINE+1]]:{{.*}}remark: profile 'no-fp64' emulates float64
VKCC_KERNEL void bits(double x, long *out) { *out = __builtin_bit_cast(long, x); }
#endif

// A default profile leaves out what it cannot take, and a named one fails.
// DEFINE: %{header} = vkcc %s -DLINKED --emit=header -o %t.hpp
// RUN: %{header} 2>&1 | FileCheck %s --check-prefixes=LEFT --implicit-check-not=warning:
// RUN: %{header} -Wno-dropped-kernel -Werror
// RUN: %{header} --profile=full,no-fp64 -Werror
// RUN: not %{header} -Werror
// RUN: not %{header} --profile=full,baseline 2>&1 | FileCheck %s --check-prefix=NAMED
#ifdef LINKED
// LEFT: :[[@LINE+2]]:{{.*}}warning: profile 'baseline' leaves out kernel 'follow': {{.*}}[-Wdropped-kernel]
// NAMED: :[[@LINE+1]]:{{.*}}error: {{.*}}--pointers=address
VKCC_KERNEL void follow(int **x) { **x = 1; }
#endif
