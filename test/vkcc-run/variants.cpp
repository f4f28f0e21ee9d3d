// RUN: vkcc %s -o %t.full.spv
// RUN: vkcc %s -w --float64=narrow --int64=narrow -o %t.narrow.spv
// RUN: vkcc %s --float64=narrow --int64=narrow --emit=asm -o - -w | FileCheck %s --check-prefix=ASM
// ASM-NOT: OpCapability {{Float64|Int64}}
// ASM: OpEntryPoint
#include <vkcc/kernel.hpp>

VKCC_KERNEL void divide(double *x, const long *by) { *x /= static_cast<double>(*by); }

// DEFINE: %{both} = vkcc-run %t.narrow.spv %t.full.spv --threads 1 -v
// RUN: %{both} -- [1] [3] > %t 2>&1
// CHECK: runs on llvmpipe{{.*}}full.spv: --float64=native
// CHECK-NEXT: x = [0.3333333333333333]

// RUN: %{both} --disable float64,int64 -- [1] [3] >> %t 2>&1
// CHECK-NEXT: warning: kernel 'divide' runs with float64 narrowed
// CHECK-NEXT: narrow.spv: --float64=narrow
// CHECK-NEXT: x = [0.3333333432674408]

// RUN: env VKCC_DISABLE=int64 not %{both} -- [1] [3000000000] >> %t 2>&1
// CHECK: argument 'by': element 0 is 3000000000, which does not fit

// RUN: not vkcc-run %t.full.spv --threads 1 --disable float64 -- [1] [3] >> %t 2>&1
// CHECK-NEXT: needs float64, {{.*}}; compile with --float64=narrow or --float64=emulate
// RUN: FileCheck < %t %s
