// Graphs whose kernels decide what runs next.
// RUN: vkcc-nvcc %s -o %t && %t | diff %recorded/conditional-nodes.txt -
#include "Inputs/show.h"

__global__ void decide(cudaGraphConditionalHandle handle, const int *value) {
  cudaGraphSetConditional(handle, *value);
}
__global__ void append(int *digits, int digit) { *digits = *digits * 10 + digit; }
__global__ void count_down(cudaGraphConditionalHandle handle, int *left) {
  cudaGraphSetConditional(handle, --*left > 0);
}

template <class... Arguments>
cudaGraphNode_t add_kernel(cudaGraph_t graph, cudaGraphNode_t after, void (*kernel)(Arguments...),
                           Arguments... arguments) {
  void *addresses[] = {&arguments...};
  cudaGraphNodeParams work = {cudaGraphNodeTypeKernel};
  work.kernel.func = reinterpret_cast<void *>(kernel);
  work.kernel.gridDim = work.kernel.blockDim = dim3(1);
  work.kernel.kernelParams = addresses;
  cudaGraphNode_t node;
  OK(cudaGraphAddNode(&node, graph, &after, nullptr, after ? 1 : 0, &work));
  return node;
}

cudaGraph_t *add_choice(cudaGraph_t graph, cudaGraphNode_t &last, cudaGraphConditionalHandle handle,
                        cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraphNodeParams work = {cudaGraphNodeTypeConditional};
  work.conditional.handle = handle;
  work.conditional.type = type;
  work.conditional.size = size;
  const cudaGraphNode_t after = last;
  OK(cudaGraphAddNode(&last, graph, &after, nullptr, after ? 1 : 0, &work));
  return work.conditional.phGraph_out;
}

/// Launches for each input without a wait between, so the launches queue behind each other.
void run(const char *title, cudaGraph_t graph, int *state, const std::vector<int> &inputs) {
  cudaGraphExec_t exec;
  int *results = zeros<int>(inputs.size());
  OK(cudaGraphInstantiate(&exec, graph));
  for (size_t i = 0; i < inputs.size(); ++i) {
    const int start[2] = {inputs[i], 0};
    OK(cudaMemcpyAsync(state, start, sizeof start, cudaMemcpyDefault));
    OK(cudaGraphLaunch(exec, nullptr));
    OK(cudaMemcpyAsync(results + i, state + 1, sizeof(int), cudaMemcpyDefault));
  }
  OK(cudaGraphExecDestroy(exec));
  OK(cudaGraphDestroy(graph));
  print_device(title, results, inputs.size());
}

void choose(const char *title, int *state, cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraph_t graph;
  cudaGraphConditionalHandle handle;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphConditionalHandleCreate(&handle, graph));
  cudaGraphNode_t last =
      add_kernel<cudaGraphConditionalHandle, const int *>(graph, nullptr, decide, handle, state);
  const cudaGraph_t *bodies = add_choice(graph, last, handle, type, size);
  for (int i = 0; i < int(size); ++i)
    add_kernel(bodies[i], nullptr, append, state + 1, i + 1);
  add_kernel(graph, last, append, state + 1, 9);
  run(title, graph, state, {0, 1, 2, 7});
}

/// The loop's body is captured, and holds an `if` that is true by default and then cleared.
void loop(int *state) {
  cudaGraph_t graph;
  cudaStream_t stream;
  cudaGraphConditionalHandle outer, inner;
  cudaGraphNode_t last = nullptr, inside = nullptr;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphConditionalHandleCreate(&outer, graph, 1, cudaGraphCondAssignDefault));
  const cudaGraph_t body = *add_choice(graph, last, outer, cudaGraphCondTypeWhile, 1);
  OK(cudaGraphConditionalHandleCreate(&inner, body, 1, cudaGraphCondAssignDefault));
  const cudaGraph_t then = *add_choice(body, inside, inner, cudaGraphCondTypeIf, 1);
  add_kernel<cudaGraphConditionalHandle, const int *>(
      then, add_kernel(then, nullptr, append, state + 1, 5), decide, inner, zeros<int>(1));
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCaptureToGraph(stream, body, &inside, nullptr, 1, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(state + 1, 1);
  count_down<<<1, 1, 0, stream>>>(outer, state);
  OK(cudaStreamEndCapture(stream, nullptr));

  cudaGraph_t clone;
  cudaGraphExec_t first, second;
  SHOW(cudaGraphClone(&clone, graph));
  OK(cudaGraphInstantiate(&first, graph));
  SHOW(cudaGraphInstantiate(&second, graph));
  OK(cudaGraphExecDestroy(first));
  run("while", graph, state, {1, 3, 0});
}

int main() {
  int *state = zeros<int>(2);
  choose("if", state, cudaGraphCondTypeIf, 1);
  choose("if and else", state, cudaGraphCondTypeIf, 2);
  choose("switch", state, cudaGraphCondTypeSwitch, 3);
  loop(state);
}
