// What only a device generator does, and the calls that vkcc refuses.
// RUN: vkcc-nvcc %s -o %t -lcurand && %t 2> %t.log
// RUN: FileCheck %s < %t.log
// CHECK: vkcc: error: cuRAND's generator type 141 is not supported
// CHECK-NEXT: vkcc: error: cuRAND's generator type 201 is not supported
#include "../programs/Inputs/show.h"

#include <curand.h>

#include <cassert>

int main() {
  constexpr size_t count = 5000;
  std::vector<unsigned> wanted(3 * count), got(wanted.size());
  curandGenerator_t host, device;
  assert(!curandCreateGeneratorHost(&host, CURAND_RNG_PSEUDO_XORWOW));
  assert(!curandGenerate(host, wanted.data(), wanted.size()));

  cudaStream_t stream;
  unsigned *out = zeros<unsigned>(got.size());
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  assert(!curandCreateGenerator(&device, CURAND_RNG_PSEUDO_XORWOW));
  assert(!curandSetGeneratorOrdering(device, CURAND_ORDERING_PSEUDO_DYNAMIC));
  assert(curandSetGeneratorOrdering(host, CURAND_ORDERING_PSEUDO_DYNAMIC) ==
         CURAND_STATUS_OUT_OF_RANGE);
  assert(!curandSetStream(device, stream));

  // Even the first call can be captured.
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  assert(!curandGenerate(device, out, count));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
  OK(cudaGraphLaunch(ready, stream));
  OK(cudaStreamSynchronize(stream));

  // The work waits in the generator's stream, and the program's last error is left alone.
  assert(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  Gate gate(stream);
  assert(!curandGenerate(device, out + count, count));
  assert(!curandGenerate(device, out + 2 * count, count));
  assert(cudaGetLastError() == cudaErrorInvalidDevice);
  OK(cudaMemcpy(got.data(), out, got.size() * sizeof *out, cudaMemcpyDefault));
  assert(got[0] == wanted[0] && got[count] == 0);
  gate.is_open = true;
  OK(cudaStreamSynchronize(stream));
  OK(cudaMemcpy(got.data(), out, got.size() * sizeof *out, cudaMemcpyDefault));
  assert(got == wanted);

  assert(curandGenerate(host, nullptr, 1) == CURAND_STATUS_OUT_OF_RANGE);
  OK(cudaStreamDestroy(stream));
  assert(curandGenerate(device, out, 1) == CURAND_STATUS_LAUNCH_FAILURE);
  assert(!curandDestroyGenerator(device) && !curandDestroyGenerator(host));

  assert(curandCreateGenerator(&device, CURAND_RNG_PSEUDO_MTGP32) == CURAND_STATUS_TYPE_ERROR);
  assert(curandCreateGeneratorHost(&host, CURAND_RNG_QUASI_SOBOL32) == CURAND_STATUS_TYPE_ERROR);
  assert(curandGenerate(device, out, 1) == CURAND_STATUS_NOT_INITIALIZED);
}
