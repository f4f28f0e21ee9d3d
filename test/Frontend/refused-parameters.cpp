// RUN: not vkcc %s -fsyntax-only 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

struct Owner {
  ~Owner();
};
struct Dynamic {
  virtual void method();
};
struct Callback {
  void (*function)();
};

// CHECK: :[[@LINE+1]]:33: error: kernel parameter 'x' cannot be passed to a device: 'int &' is a reference
VKCC_KERNEL void reference(int &x) {}
// CHECK: :[[@LINE+1]]:{{.*}}error: {{.*}}'Owner' is not trivially copyable
VKCC_KERNEL void owner(Owner x) {}
// CHECK: :[[@LINE+1]]:{{.*}}error: {{.*}}'Dynamic' has virtual functions
VKCC_KERNEL void dynamic(Dynamic x) {}
// CHECK: :[[@LINE+2]]:{{.*}}error: {{.*}}is a function or member of the host's program
// CHECK: :11:{{.*}}note: reached through this member
VKCC_KERNEL void callback(Callback x) {}
// CHECK: :[[@LINE+1]]:{{.*}}error: {{.*}}'long double' is wider than any device's
VKCC_KERNEL void wide(long double *x) {}
