// The order of work in streams, events and host functions.
// RUN: vkcc-nvcc %s -o %t && %t | diff %recorded/streams.txt -
// RUN: vkcc-nvcc %s --default-stream per-thread -cudart shared -o %t.own
// RUN: %t.own | diff %recorded/streams-per-thread.txt -
// RUN: %if lavapipe22 %{ %lavapipe22 %t | diff %recorded/streams.txt - %}
#include "Inputs/show.h"

#include <chrono>

/// The digits of the result are the order in which these ran.
__global__ void append(int *log, int digit) { *log = *log * 10 + digit; }
__global__ void count(int *counter) { atomicAdd(counter, 1); }
__global__ void raise_flag(volatile int *flag) { *flag = 1; }

void linger() { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }

void default_stream() {
  cudaStream_t blocking, free_running;
  OK(cudaStreamCreate(&blocking));
  OK(cudaStreamCreateWithFlags(&free_running, cudaStreamNonBlocking));
  int *log = zeros<int>(1);
  // CUDA loads a kernel at its first launch, and waits for the device then.
  append<<<1, 1>>>(log, 0);
  OK(cudaDeviceSynchronize());
  for (const cudaStream_t middle :
       {cudaStreamLegacy, cudaStream_t(0), cudaStreamPerThread, free_running}) {
    OK(cudaMemset(log, 0, sizeof(int)));
    OK(cudaDeviceSynchronize());
    Gate gate(blocking);
    append<<<1, 1, 0, blocking>>>(log, 1);
    append<<<1, 1, 0, middle>>>(log, 2);
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    const bool waits = middle == cudaStreamLegacy;
#else
    const bool waits = middle == cudaStreamLegacy || middle == 0;
#endif
    if (waits) {
      linger();
      SHOW(cudaStreamQuery(middle));
    } else {
      OK(cudaStreamSynchronize(middle));
    }
    append<<<1, 1, 0, blocking>>>(log, 3);
    gate.is_open = true;
    OK(cudaDeviceSynchronize());
    print_device("order", log, 1);
  }
  unsigned flags = 0;
  OK(cudaStreamGetFlags(free_running, &flags));
  VALUE(flags);
  OK(cudaStreamDestroy(blocking));
  OK(cudaStreamDestroy(free_running));
}

void events() {
  cudaStream_t first, second;
  cudaEvent_t start, middle, end;
  OK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
  OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&middle, cudaEventDisableTiming));
  OK(cudaEventCreateWithFlags(&end, cudaEventBlockingSync));
  int *log = zeros<int>(1), priority = 0;
  float milliseconds = 0;
  OK(cudaStreamGetPriority(second, &priority));
  VALUE(priority);
  SHOW(cudaEventQuery(start));
  SHOW(cudaStreamWaitEvent(second, middle));

  OK(cudaEventRecord(start, first));
  OK(cudaEventSynchronize(start));
  Gate gate(first);
  append<<<1, 1, 0, first>>>(log, 1);
  OK(cudaEventRecord(middle, first));
  OK(cudaStreamWaitEvent(second, middle));
  append<<<1, 1, 0, second>>>(log, 2);
  OK(cudaEventRecord(end, second));
  // The wait keeps the earlier record, and the work outlives its stream's handle.
  OK(cudaEventDestroy(middle));
  OK(cudaStreamDestroy(first));
  linger();
  SHOW(cudaEventQuery(end));
  VALUE(cudaEventQuery(end) == cudaErrorNotReady && cudaGetLastError() == cudaSuccess);
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));
  gate.is_open = true;
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  VALUE(milliseconds > 0);
  print_device("order", log, 1);
}

void host_functions() {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  int *log = zeros<int>(2), *pinned = nullptr, pageable = 7;
  OK(cudaMallocHost(&pinned, sizeof(int)));
  append<<<1, 1, 0, stream>>>(log, 1);
  OK(cudaMemcpyAsync(pinned, log, sizeof(int), cudaMemcpyDeviceToHost, stream));
  OK(cudaLaunchHostFunc(
      stream, [](void *value) { *static_cast<int *>(value) = *static_cast<int *>(value) * 10 + 2; },
      pinned));
  OK(cudaMemcpyAsync(log, pinned, sizeof(int), cudaMemcpyHostToDevice, stream));
  // Pageable memory has been read when the call returns.
  OK(cudaMemcpyAsync(log + 1, &pageable, sizeof(int), cudaMemcpyHostToDevice, stream));
  pageable = 8;
  append<<<1, 1, 0, stream>>>(log, 3);
  OK(cudaStreamAddCallback(
      stream,
      [](cudaStream_t, cudaError_t status, void *) {
        std::printf("callback: %s\n", cudaGetErrorName(status));
      },
      nullptr, 0));
  OK(cudaStreamSynchronize(stream));
  print_device("order", log, 2);
}

void starts_by_itself() {
  int *flag = nullptr;
  OK(cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped));
  *flag = 0;
  raise_flag<<<1, 1>>>(flag);
  while (*static_cast<volatile int *>(flag) == 0)
    std::this_thread::yield();
  std::puts("the kernel ran with no wait");
}

void threads() {
  int *counter = zeros<int>(1);
  std::vector<std::thread> all;
  for (int i = 0; i < 6; ++i)
    all.emplace_back([=] {
      cudaStream_t own;
      cudaEvent_t event;
      OK(cudaStreamCreate(&own));
      OK(cudaEventCreate(&event));
      const cudaStream_t choices[] = {own, 0, cudaStreamPerThread, cudaStreamLegacy};
      for (int round = 0; round < 40; ++round) {
        int *scratch = nullptr;
        OK(cudaMalloc(&scratch, 64));
        count<<<1, 8, 0, choices[(round + i) % 4]>>>(counter);
        OK(cudaEventRecord(event, own));
        OK(cudaStreamWaitEvent(choices[round % 4], event));
        OK(round % 8 == 0 ? cudaFree(scratch) : cudaMemsetAsync(scratch, 1, 64, own));
      }
      OK(cudaStreamDestroy(own));
      // The last error is each thread's own.
      cudaSetDevice(99);
    });
  for (std::thread &each : all)
    each.join();
  SHOW(cudaGetLastError());
  OK(cudaDeviceSynchronize());
  print_device("counted", counter, 1);
}

int main() {
  default_stream();
  events();
  host_functions();
  starts_by_itself();
  threads();
}
