// Kernels are known by their names in the source, and what they do not reach is not compiled.
// RUN: vkcc %s --instantiate 'times5=times<5>' --instantiate ' twice = plain<int> ' -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 >> %t -k
// RUN: rm -f %t && %{run} outer::inner -- [1] && %{run} 'times<3>' -- [1] && %{run} times5 -- [1]
// RUN: %{run} Holder::member -- [1] && %{run} with_c_linkage -- [1]
// RUN: %{run} twice --workgroup 1 -- [4] && FileCheck %s < %t
#include <vkcc/kernel.hpp>

#include <vector>

std::vector<int> on_the_host(100);
int main() { throw on_the_host.size(); }

namespace outer {
// CHECK: x = [7]
VKCC_KERNEL VKCC_WORKGROUP(3, 2) void inner(int *x) { vkcc::atomic::add(x, 1); }
} // namespace outer

// CHECK-NEXT: x = [3]
// CHECK-NEXT: x = [5]
template <int N> VKCC_KERNEL VKCC_WORKGROUP(1) void times(int *x) { *x *= N; }
template void times<3>(int *);

struct Holder {
  // CHECK-NEXT: x = [8]
  VKCC_KERNEL VKCC_WORKGROUP(1) static void member(int *x) { *x = 8; }
};

// CHECK-NEXT: x = [9]
extern "C" VKCC_KERNEL VKCC_WORKGROUP(1) void with_c_linkage(int *x) { *x = 9; }

// CHECK-NEXT: x = [8]
template <class T> void plain(T *x) { *x += *x; }

// RUN: not vkcc %s --instantiate 'a=missing<1>' 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: <--instantiate>:1:{{.*}}error: use of undeclared identifier 'missing'
// RUN: not vkcc %s --instantiate 'a=on_the_host' 2>&1 | FileCheck %s --check-prefix=OBJECT
// OBJECT: error: --instantiate needs a function that the file defines
