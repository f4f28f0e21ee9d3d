// What a capture forbids, and what is left of it afterwards.
// RUN: vkcc-nvcc %s -o %t && %t | diff %recorded/capture-misuse.txt -
#include "Inputs/show.h"

__global__ void idle() {}

cudaStream_t stream, other;
cudaEvent_t event;

template <class Call>
void attempt(const char *title, Call call,
             cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaGraph_t graph = nullptr;
  cudaStreamCaptureStatus status;
  OK(cudaStreamBeginCapture(stream, mode));
  idle<<<1, 1, 0, stream>>>();
  const cudaError_t result = call();
  OK(cudaStreamIsCapturing(stream, &status));
  cudaGetLastError();
  idle<<<1, 1, 0, stream>>>();
  const cudaError_t later = cudaGetLastError(), end = cudaStreamEndCapture(stream, &graph);
  std::printf("%s: %s, status %d, then %s, and %s\n", title, cudaGetErrorName(result), status,
              cudaGetErrorName(later), cudaGetErrorName(end));
  cudaGetLastError();
}
#define ATTEMPT(call) attempt(#call, [&] { return call; })

cudaError_t fork_other() {
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(other, event));
  idle<<<1, 1, 0, other>>>();
  return cudaGetLastError();
}

int main() {
  int *values = zeros<int>(1), host = 0;
  void *more = nullptr;
  cudaGraph_t graph;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamCreate(&other));
  OK(cudaEventCreate(&event));
  SHOW(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  OK(cudaEventRecord(event, other));
  ATTEMPT(cudaStreamWaitEvent(stream, event));
  ATTEMPT(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  ATTEMPT(cudaStreamSynchronize(stream));
  ATTEMPT(cudaStreamQuery(stream));
  ATTEMPT(cudaDeviceSynchronize());
  ATTEMPT(cudaMemcpy(&host, values, sizeof host, cudaMemcpyDeviceToHost));
  ATTEMPT(cudaMemsetAsync(values, 0, sizeof host, cudaStreamLegacy));
  ATTEMPT(cudaMemsetAsync(values, 0, sizeof host, other));
  ATTEMPT(cudaMalloc(&more, 4));
  attempt("relaxed cudaMalloc", [&] { return cudaMalloc(&more, 4); }, cudaStreamCaptureModeRelaxed);
  ATTEMPT((cudaEventRecord(event, stream), cudaEventQuery(event)));
  ATTEMPT(fork_other());
  SHOW(cudaGraphCreate(&graph, 1));
  SHOW(cudaGraphLaunch(nullptr, stream));
  SHOW(cudaDeviceSynchronize());
}
