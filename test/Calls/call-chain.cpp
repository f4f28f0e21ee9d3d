// An error shows its line, and then each call that leads there from the kernel.
// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

#include <thread>

int missing();
int inner() { return missing(); }
// CHECK: call-chain.cpp:[[@LINE-1]]:22: error: 'missing()' is not defined
// CHECK-NEXT: {{^ +}}[[@LINE-2]] | int inner() { return missing(); }
// CHECK-NEXT: {{^ +\| +\^$}}
template <class T> T outer() { return inner(); }
// CHECK-NEXT: :[[@LINE-1]]:39: note: called from 'outer<int>'
VKCC_KERNEL void chain(int *x) { *x = outer<int>(); }
// CHECK: :[[@LINE-1]]:39: note: called from kernel 'chain'

// Inside a standard header, the error is at the user's own call.
VKCC_KERNEL void library() { std::this_thread::yield(); }
// CHECK: call-chain.cpp:[[@LINE-1]]:30: error: 'sched_yield' is not defined
// CHECK: note: inside '{{.*}}yield'

// The chain passes through a function pointer.
int absent();
int pointed_at() { return absent(); }
// CHECK: :[[@LINE-1]]:27: error: 'absent()' is not defined
int harmless() { return 1; }
VKCC_KERNEL void indirect(int *x) { *x = (*x != 0 ? pointed_at : harmless)(); }
// CHECK: :[[@LINE-1]]:42: note: called from kernel 'indirect'
