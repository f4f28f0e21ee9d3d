// Graphs, by capture and by hand.
// RUN: vkcc-nvcc %s -o %t && %t | diff %recorded/graphs.txt -
// RUN: %if lavapipe22 %{ %lavapipe22 %t | diff %recorded/graphs.txt - %}
#include "Inputs/show.h"

__device__ int bias = 0;

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount + bias; }
__global__ void multiply(int *values, const int *by) { values[threadIdx.x] *= by[threadIdx.x]; }

void describe(cudaGraph_t graph) {
  cudaGraphNode_t nodes[16];
  size_t count = 16, roots = 0;
  int types[16] = {};
  OK(cudaGraphGetNodes(graph, nodes, &count));
  OK(cudaGraphGetRootNodes(graph, nullptr, &roots));
  size_t edges = 0;
  for (size_t i = 0; i < count; ++i) {
    cudaGraphNodeType type;
    size_t earlier = 0;
    OK(cudaGraphNodeGetType(nodes[i], &type));
    OK(cudaGraphNodeGetDependencies(nodes[i], nullptr, nullptr, &earlier));
    ++types[type];
    edges += earlier;
  }
  std::printf("%zu nodes, %zu roots, %zu edges; ", count, roots, edges);
  print("by type", types, 12);
}

cudaGraph_t capture(cudaStream_t stream, int *a, int *b, int *host, int amount) {
  cudaStream_t side;
  cudaEvent_t fork, join;
  cudaGraph_t graph;
  cudaStreamCaptureStatus status;
  OK(cudaStreamCreate(&side));
  OK(cudaEventCreate(&fork));
  OK(cudaEventCreate(&join));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMemcpyAsync(a, host, 4 * sizeof(int), cudaMemcpyHostToDevice, stream));
  OK(cudaEventRecord(fork, stream));
  OK(cudaStreamWaitEvent(side, fork));
  OK(cudaStreamIsCapturing(side, &status));
  VALUE(status);
  OK(cudaMemsetAsync(b, 0, 4 * sizeof(int), side));
  add<<<1, 4, 0, side>>>(b, amount);
  add<<<1, 4, 0, stream>>>(a, 1);
  OK(cudaEventRecord(join, side));
  OK(cudaStreamWaitEvent(stream, join));
  multiply<<<1, 4, 0, stream>>>(a, b);
  OK(cudaMemcpyAsync(host, a, 4 * sizeof(int), cudaMemcpyDeviceToHost, stream));
  OK(cudaLaunchHostFunc(
      stream, [](void *values) { print("host node", static_cast<int *>(values), 4); }, host));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaStreamIsCapturing(side, &status));
  VALUE(status);
  return graph;
}

void captured() {
  cudaStream_t stream;
  cudaGraphExec_t exec;
  OK(cudaStreamCreate(&stream));
  // The graph reads this pageable memory each time that it runs.
  int *a = zeros<int>(4), *b = zeros<int>(4), host[4] = {1, 2, 3, 4};
  cudaGraph_t graph = capture(stream, a, b, host, 2);
  describe(graph);
  print_device("nothing has run", a, 4);
  OK(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(exec, stream));
  OK(cudaGraphLaunch(exec, 0));
  OK(cudaDeviceSynchronize());

  cudaGraphExecUpdateResultInfo result;
  graph = capture(stream, a, b, host, -1);
  SHOW(cudaGraphExecUpdate(exec, graph, &result));
  OK(cudaGraphLaunch(exec, stream));
  OK(cudaStreamSynchronize(stream));
  cudaGraphNode_t extra;
  OK(cudaGraphAddEmptyNode(&extra, graph, nullptr, 0));
  SHOW(cudaGraphExecUpdate(exec, graph, &result));
  VALUE(result.result);
  OK(cudaGraphExecDestroy(exec));
}

void by_hand() {
  int *values = zeros<int>(4), amount = 5, hundred = 100, host[4] = {};
  void *arguments[] = {&values, &amount};
  cudaKernelNodeParams launch = {};
  launch.func = reinterpret_cast<void *>(add);
  launch.gridDim = 1;
  launch.blockDim = 4;
  launch.kernelParams = arguments;
  cudaMemsetParams fill = {};
  fill.dst = values;
  fill.value = 1000;
  fill.elementSize = 4;
  fill.width = 3;
  fill.height = 1;

  // They are added last first, so only the edges give the order.
  cudaGraph_t graph, child, clone;
  cudaGraphNode_t download, kernel, filled, symbol, nested, inner, recorded, cloned;
  cudaEvent_t done;
  OK(cudaEventCreate(&done));
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphCreate(&child, 0));
  OK(cudaGraphAddMemcpyNode1D(&download, graph, nullptr, 0, host, values, sizeof host,
                              cudaMemcpyDeviceToHost));
  OK(cudaGraphAddEventRecordNode(&recorded, graph, &download, 1, done));
  OK(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
  amount = 20;
  OK(cudaGraphAddKernelNode(&inner, child, nullptr, 0, &launch));
  OK(cudaGraphAddChildGraphNode(&nested, graph, &kernel, 1, child));
  OK(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill));
  OK(cudaGraphAddMemcpyNodeToSymbol(&symbol, graph, nullptr, 0, bias, &hundred, sizeof hundred, 0,
                                    cudaMemcpyHostToDevice));
  const cudaGraphNode_t from[] = {filled, symbol, nested}, to[] = {kernel, kernel, download};
  OK(cudaGraphAddDependencies(graph, from, to, nullptr, 3));
  describe(graph);

  cudaGraphExec_t exec;
  const auto run = [&](const char *title) {
    OK(cudaGraphLaunch(exec, 0));
    OK(cudaEventSynchronize(done));
    print(title, host, 4);
  };
  OK(cudaGraphInstantiate(&exec, graph));
  run("first");
  amount = 7;
  OK(cudaGraphExecKernelNodeSetParams(exec, kernel, &launch));
  run("new argument");
  OK(cudaGraphNodeSetEnabled(exec, filled, 0));
  run("without the fill");
  cudaKernelNodeParams stored;
  OK(cudaGraphKernelNodeGetParams(kernel, &stored));
  VALUE(*static_cast<int *>(stored.kernelParams[1]));

  OK(cudaGraphClone(&clone, graph));
  OK(cudaGraphNodeFindInClone(&cloned, symbol, clone));
  OK(cudaGraphDestroyNode(cloned));
  describe(clone);
  OK(cudaGraphAddDependencies(graph, &download, &filled, nullptr, 1));
  SHOW(cudaGraphInstantiate(&exec, graph));
}

void allocating() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  int *result = zeros<int>(4), *scratch = nullptr;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  OK(cudaMallocAsync(&scratch, 4 * sizeof(int), stream));
  OK(cudaMemcpyAsync(scratch, result, 4 * sizeof(int), cudaMemcpyDeviceToDevice, stream));
  add<<<1, 4, 0, stream>>>(scratch, 1);
  OK(cudaMemcpyAsync(result, scratch, 4 * sizeof(int), cudaMemcpyDeviceToDevice, stream));
  OK(cudaFreeAsync(scratch, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  describe(graph);
  OK(cudaGraphInstantiate(&exec, graph));
  for (int i = 0; i < 3; ++i)
    OK(cudaGraphLaunch(exec, stream));
  OK(cudaGraphExecDestroy(exec));
  OK(cudaGraphDestroy(graph));
  print_device("through scratch", result, 4);
}

int main() {
  captured();
  by_hand();
  allocating();
}
