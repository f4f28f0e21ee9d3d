// One program runs on every kind of device, on several at once, and says so when there is none.
// REQUIRES: swiftshader
// RUN: vkcc-nvcc %s -o %t && %t > %t.log
// RUN: env VKCC_DISABLE=float64 %t >> %t.log
// RUN: env VKCC_DISABLE=float64,int64,storage8,storage16,addresses %t >> %t.log
// RUN: env VKCC_DISABLE=small-buffers %t >> %t.log
// CHECK-COUNT-4: device 0 of 1: 1.0000000000009095 1099511627777 by function 2
// RUN: env VK_ICD_FILENAMES=%two_drivers %t >> %t.log
// CHECK-NEXT: device 0 of 2: 1.0000000000009095 1099511627777 by function 2
// CHECK-NEXT: device 1 of 2: 1.0000000000018190 1099511627778 by function 2
// RUN: env VK_ICD_FILENAMES=%two_drivers CUDA_VISIBLE_DEVICES=1 %t >> %t.log
// CHECK-NEXT: device 0 of 1:
// RUN: not env VK_ICD_FILENAMES=absent.json %t >> %t.log 2>&1
// CHECK-NEXT: vkcc: error: {{.*}}Vulkan
// CHECK-NEXT: cudaGetDeviceCount(&count) failed: cudaErrorNoDevice
// CHECK-NOT: {{.}}
// RUN: FileCheck %s < %t.log
#include "Inputs/show.h"

struct State {
  double real;
  long long whole;
  int (*function)();
  int called;
};

__device__ int one() { return 1; }
__device__ int two() { return 2; }

// Where float64 is missing, this kernel and the next come from different variants.
__global__ void choose(State *state, bool first) { state->function = first ? one : two; }
__device__ int three() { return 3; }

__global__ void advance(State *state) {
  state->real += 0x1p-40;
  ++state->whole;
  int (*const volatile other)() = three;
  state->called = state->function() + other() - 3;
}

int main() {
  int count = 0;
  OK(cudaGetDeviceCount(&count));
  State host{1, 1LL << 40, nullptr, 0}, *before = nullptr;
  for (int device = 0; device < count; ++device) {
    OK(cudaSetDevice(device));
    State *state = zeros<State>(1);
    OK(before ? cudaMemcpyPeer(state, device, before, device - 1, sizeof host)
              : cudaMemcpy(state, &host, sizeof host, cudaMemcpyDefault));
    choose<<<1, 1>>>(state, false);
    advance<<<1, 1>>>(state);
    OK(cudaMemcpy(&host, state, sizeof host, cudaMemcpyDefault));
    std::printf("device %d of %d: %.16f %lld by function %d\n", device, count, host.real,
                host.whole, host.called);
    before = state;
  }
}
