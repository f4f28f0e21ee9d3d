// RUN: vkcc-nvcc %s -lnvToolsExt -o %t && %t | FileCheck %s
#include "Inputs/show.h"

#include <nvtx3/nvToolsExt.h>

size_t footprint(cudaGraphMemAttributeType which) {
  size_t bytes = 1;
  OK(cudaDeviceGetGraphMemAttribute(0, which, &bytes));
  return bytes;
}

__global__ void clear(char *bytes) { bytes[threadIdx.x] = 0; }

int main() {
  nvtxRangePush("graph");
  cudaStream_t stream;
  cudaGraph_t graph;
  char *bytes = nullptr;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&bytes, 4096, stream));
  clear<<<1, 32, 0, stream>>>(bytes);
  OK(cudaFreeAsync(bytes, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  // CHECK: ReservedMemCurrent) = 4096
  VALUE(footprint(cudaGraphMemAttrReservedMemCurrent));
  OK(cudaGraphDestroy(graph));
  OK(cudaDeviceGraphMemTrim(0));
  // CHECK: ReservedMemCurrent) = 0
  // CHECK: UsedMemHigh) = 4096
  VALUE(footprint(cudaGraphMemAttrReservedMemCurrent));
  VALUE(footprint(cudaGraphMemAttrUsedMemHigh));
  nvtxRangePop();

  cudaMemPool_t pool;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  OK(cudaMemPoolSetAccess(pool, &access, 1));
  access.flags = cudaMemAccessFlagsProtNone;
  // CHECK: cudaErrorInvalidDevice
  SHOW(cudaMemPoolSetAccess(pool, &access, 1));
}
