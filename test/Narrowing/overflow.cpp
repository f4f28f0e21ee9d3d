// Without its checks, narrowing warns.
// DEFINE: %{unchecked} = vkcc %s --int64=narrow -fno-narrow-checks -o %t.spv
// RUN: %{unchecked} 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %{unchecked} -Wno-narrow-wrap -Werror
// RUN: not %{unchecked} -Werror=narrow-wrap
// RUN: %{unchecked} --check=overflow -Werror
// RUN: vkcc %s --int64=narrow -Werror -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --threads 1 --workgroup 1 --disable int64
#include <vkcc/kernel.hpp>

// An index cannot wrap around, so there is no warning.
VKCC_KERNEL void index(float *x, unsigned long count) {
  if (const unsigned long i = vkcc::global_id(0); i < count)
    x[i] = 1;
}

// RUN: %{run} -k square -- [46340,0] | FileCheck %s --check-prefix=FITS
// FITS: x = [2147395600, 1]
// RUN: not %{run} -k square -- [46341,0] 2>&1 | FileCheck %s --check-prefix=SQUARE
VKCC_KERNEL void square(long *x) {
  // CHECK: :[[@LINE+2]]:{{.*}}warning: a 64-bit integer in kernel 'square' may wrap around{{.*}}[-Wnarrow-wrap]
  // SQUARE: overflow.cpp:[[@LINE+1]]:{{.*}}does not fit the 32 bits{{.*}}--int64=emulate
  x[0] *= x[0];
  x[1] += 1;
}

// RUN: not %{run} -k count -- [4294967000] 1000 2>&1 | FileCheck %s --check-prefix=COUNT
VKCC_KERNEL void count(unsigned long *total, unsigned more) {
  // CHECK: :[[@LINE+2]]:{{.*}}warning: a 64-bit integer in kernel 'count'
  // COUNT: overflow.cpp:[[@LINE+1]]:{{.*}}does not fit
  vkcc::atomic::add(total, more);
}

// RUN: not %{run} -k modular -- [100000] 2>&1 | FileCheck %s --check-prefix=MODULAR
VKCC_KERNEL void modular(unsigned *x) {
  // CHECK: :[[@LINE+2]]:{{.*}}warning: a 64-bit integer in kernel 'modular'
  // MODULAR: overflow.cpp:[[@LINE+1]]:{{.*}}does not fit
  *x = 1UL * *x * *x % 1000003;
}

// RUN: not %{run} -k convert -- 3e9 [0] 2>&1 | FileCheck %s --check-prefix=CONVERT
VKCC_KERNEL void convert(float x, long *out) {
  // CHECK: :[[@LINE+2]]:{{.*}}warning: a 64-bit integer in kernel 'convert'
  // CONVERT: overflow.cpp:[[@LINE+1]]:{{.*}}does not fit
  *out = x;
}

// RUN: not %{run} -k index -- [0] 5000000000 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// ARGUMENT: 'count'{{.*}}5000000000
