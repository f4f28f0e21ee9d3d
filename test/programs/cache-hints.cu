// A stream accepts a window for the second-level cache, and no other attribute.
// RUN: vkcc-nvcc %s -o %t && %t
#include "Inputs/show.h"

int main() {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreate(&stream));
  cudaStreamAttrValue value{};
  value.accessPolicyWindow = {zeros<int>(4), 16, 0.5F, cudaAccessPropertyPersisting,
                              cudaAccessPropertyStreaming};
  OK(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
  OK(cudaCtxResetPersistingL2Cache());
  return cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value) !=
         cudaErrorInvalidValue;
}
