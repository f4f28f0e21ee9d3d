// The error that each wrong call gives.
// RUN: vkcc-nvcc %s -o %t && %t | diff %recorded/misuse.txt -
#include "Inputs/show.h"

__device__ int variable[2];
int not_a_symbol;

__global__ void idle(int *) {}
__global__ void __launch_bounds__(32) bounded() {}
void not_a_kernel() {}

// CUDA 13 gives the second code where its manual, and CUDA 12, give the first.
#define EITHER(text, call, documented, newer)                                                      \
  std::printf("%s: %s\n", text, is_either(call, documented, newer) ? "refused" : "wrong")
#define LAUNCH(...) (__VA_ARGS__, cudaGetLastError())
#define BAD_SHAPE(...)                                                                             \
  EITHER(#__VA_ARGS__, LAUNCH(__VA_ARGS__), cudaErrorInvalidConfiguration, cudaErrorInvalidValue)
#define BAD_KERNEL(call)                                                                           \
  EITHER(#call, call, cudaErrorInvalidDeviceFunction, cudaErrorInvalidResourceHandle)

bool is_either(cudaError_t error, cudaError_t first, cudaError_t second) {
  cudaGetLastError();
  return error == first || error == second;
}

void errors() {
  void *pointer = nullptr;
  cudaMalloc(&pointer, size_t(1) << 50);
  VALUE(cudaPeekAtLastError());
  // A call that succeeds leaves the last error alone.
  VALUE(cudaDeviceSynchronize());
  VALUE(cudaGetLastError());
  VALUE(cudaGetLastError());
  for (const int code :
       {0, 1, 2, 9, 13, 21, 98, 100, 101, 209, 400, 600, 700, 701, 710, 719, 801, 12345})
    std::printf("%s: %s\n", cudaGetErrorName(cudaError_t(code)),
                cudaGetErrorString(cudaError_t(code)));
}

void devices() {
  int value = 0;
  cudaDeviceProp properties;
  SHOW(cudaSetDevice(-1));
  SHOW(cudaSetDevice(64));
  SHOW(cudaGetDeviceProperties(&properties, 64));
  SHOW(cudaGetDeviceProperties(nullptr, 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  SHOW(cudaDeviceCanAccessPeer(&value, 0, 64));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaSetDeviceFlags(3));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
}

void memory() {
  char host[64] = {}, *device = zeros<char>(32), *pinned = nullptr, *empty = host;
  void *out = nullptr;
  OK(cudaMallocHost(&pinned, 32));
  SHOW(cudaMalloc(nullptr, 4));
  SHOW(cudaMalloc(&empty, 0));
  VALUE(empty == nullptr);
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaHostAlloc(&out, 4, 0x100));
  SHOW(cudaMemcpy(device, host, 33, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device + 1, 32, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device + 8, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 16, host, 16, 8, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(device, 0, 33));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(device, 4, 0, 8, 2));
  SHOW(cudaMemcpyToSymbol(not_a_symbol, host, 4));
  SHOW(cudaMemcpyToSymbol(variable, host, 12));
  SHOW(cudaMemcpyToSymbol(variable, host, 4, 8));
  SHOW(cudaMemcpyToSymbol(variable, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, "variable", 4));
  SHOW(cudaGetSymbolAddress(&out, not_a_symbol));
  SHOW(cudaHostGetDevicePointer(&out, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));
}

void launches() {
  cudaFuncAttributes attributes;
  BAD_SHAPE(idle<<<0, 1>>>(nullptr));
  BAD_SHAPE(idle<<<1, 1025>>>(nullptr));
  BAD_SHAPE(idle<<<1, dim3(1, 1, 65)>>>(nullptr));
  BAD_SHAPE(idle<<<dim3(1, 65536), 1>>>(nullptr));
  SHOW(LAUNCH(idle<<<1, 1, 1 << 20>>>(nullptr)));
  SHOW(LAUNCH(bounded<<<1, 64>>>()));
  // A pointer that the kernel does not follow may be anything.
  SHOW(LAUNCH(idle<<<1, 1>>>(&not_a_symbol)));
  BAD_KERNEL(cudaFuncGetAttributes(&attributes, not_a_kernel));
  BAD_KERNEL(cudaLaunchKernel(not_a_kernel, 1, 1, nullptr));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaDeviceSynchronize());
}

void streams() {
  cudaStream_t stream;
  cudaEvent_t timed, untimed, unused;
  float milliseconds = 0;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaEventCreateWithFlags(&timed, 0x80));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  OK(cudaEventCreate(&timed));
  OK(cudaEventCreate(&unused));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  OK(cudaEventRecord(timed));
  OK(cudaEventRecord(untimed));
  OK(cudaDeviceSynchronize());
  SHOW(cudaEventElapsedTime(&milliseconds, timed, untimed));
  SHOW(cudaEventElapsedTime(&milliseconds, timed, unused));
  SHOW(cudaEventSynchronize(unused));
  SHOW(cudaStreamAddCallback(0, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 1));
}

int main() {
  errors();
  devices();
  memory();
  launches();
  streams();
}
