// The API: building and running graphs. As in CUDA, one graph is for one thread at a time.
#include "cudart/capture.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

using namespace vkcc::cudart;

namespace {

/// An instantiated graph.
struct Exec {
  explicit Exec(const Graph &source) : graph(source) { graph.sort(); }

  Graph graph;
  /// It lasts until the program destroys the instance.
  std::shared_ptr<void> mark = std::make_shared<int>();
  /// Launches of one graph never overlap, so a launch in another stream follows the last one's.
  std::weak_ptr<Stream> last_stream;
};

Graph &graph_of(cudaGraph_t handle) { return *the<Handles<Graph>>().get(handle); }
Node &node_of(cudaGraphNode_t handle) { return *the<Handles<Node>>().get(handle); }
Exec &exec_of(cudaGraphExec_t handle) { return *the<Handles<Exec>>().get(handle); }
cudaGraphNode_t handle_of(const Node *node) {
  return reinterpret_cast<cudaGraphNode_t>(const_cast<Node *>(node));
}

Node &node_in(cudaGraphExec_t exec, cudaGraphNode_t original) {
  return given(exec_of(exec).graph.copy_of(node_of(original)));
}

template <class Kind> Kind &work_of(Node &node) { return given(std::get_if<Kind>(&node.work)); }

Launch launch_of(const cudaKernelNodeParams *launch) {
  if (given(launch).extra)
    fail(cudaErrorNotSupported,
         "a kernel node's arguments must be in kernelParams, and not in extra");
  return {current_device(), launch->func,           launch->gridDim,
          launch->blockDim, launch->sharedMemBytes, launch->kernelParams};
}

HostCall call_of(const cudaHostNodeParams *call) {
  require(given(call).fn != nullptr);
  return {*call};
}

/// A copy would share the conditions of the original, so CUDA makes none of a graph that has any.
std::shared_ptr<Graph> copy_of(cudaGraph_t handle) {
  require(graph_of(handle).conditions.empty(), cudaErrorNotSupported);
  return std::make_shared<Graph>(graph_of(handle));
}

std::shared_ptr<Condition> condition_at(cudaGraphConditionalHandle handle) {
  const Place place = find_place(reinterpret_cast<void *>(handle));
  return place.memory && place.offset == 0 ? place.memory->condition.lock() : nullptr;
}

Conditional conditional_of(cudaConditionalNodeParams &choice) {
  Conditional node{condition_at(choice.handle),
                   choice.type == cudaGraphCondTypeWhile,
                   choice.type == cudaGraphCondTypeSwitch,
                   {}};
  require(node.condition && !node.condition->has_node && choice.type <= cudaGraphCondTypeSwitch &&
          choice.size != 0 && (node.switches || choice.size <= (node.repeats ? 1 : 2)));
  node.condition->has_node = true;
  for (unsigned i = 0; i < choice.size; ++i) {
    Graph &body = *node.bodies.emplace_back(std::make_shared<Graph>());
    body.is_borrowed = true;
    node.handles.push_back(reinterpret_cast<cudaGraph_t>(&body));
  }
  choice.phGraph_out = node.handles.data();
  return node;
}

template <class Make> cudaError_t add_node(VKCC_CUDA_NEW_NODE, const Make &make) {
  return api([&] {
    cudaGraphNode_t &result = given(node);
    Graph &owner = graph_of(graph);
    std::vector<Node *> earlier = nodes_in(owner, after, count);
    owner.add(make(), std::move(earlier));
    result = publish(owner.nodes.back());
  });
}

/// Replaces the work of a node by more of its kind.
template <class Find, class Make> cudaError_t replace(const Find &find, const Make &make) {
  return api([&] {
    auto &old = work_of<decltype(make())>(find());
    old = make();
  });
}
template <class Make> cudaError_t set(cudaGraphNode_t node, const Make &make) {
  return replace([&]() -> Node & { return node_of(node); }, make);
}
template <class Make>
cudaError_t set(cudaGraphExec_t exec, cudaGraphNode_t node, const Make &make) {
  return replace([&]() -> Node & { return node_in(exec, node); }, make);
}

/// With no place for them, it only counts. Places that are left over become null.
void list(const std::vector<Node *> &found, cudaGraphNode_t *nodes, std::size_t &count) {
  for (std::size_t i = 0; nodes && i < count; ++i)
    nodes[i] = i < found.size() ? handle_of(found[i]) : nullptr;
  count = nodes ? std::min(count, found.size()) : found.size();
}

template <class Test> std::vector<Node *> nodes_where(const Graph &graph, Test test) {
  std::vector<Node *> found;
  for (const auto &node : graph.nodes)
    if (test(*node))
      found.push_back(node.get());
  return found;
}

void change_edges(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                  size_t count, bool adds) {
  require(count == 0 || (from && to));
  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<Node *> ends =
        nodes_in(graph_of(graph), std::array{from[i], to[i]}.data(), 2);
    std::vector<Node *> &after = ends[1]->after;
    require((std::ranges::count(after, ends[0]) == 0) == adds);
    if (adds)
      after.push_back(ends[0]);
    else
      std::erase(after, ends[0]);
  }
}

/// Nodes pair up in the order in which they were added.
cudaGraphExecUpdateResultInfo compare(const Graph &old, const Graph &next) {
  if (old.nodes.size() != next.nodes.size())
    return {cudaGraphExecUpdateErrorTopologyChanged};
  std::unordered_map<const Node *, Node *> partners;
  for (std::size_t i = 0; i < old.nodes.size(); ++i)
    partners[next.nodes[i].get()] = old.nodes[i].get();
  for (const auto &node : next.nodes) {
    Node &partner = *partners[node.get()];
    if (!std::ranges::equal(partner.after, node->after, {}, {},
                            [&](const Node *each) { return partners[each]; }))
      return {cudaGraphExecUpdateErrorTopologyChanged, handle_of(node.get())};
    if (partner.work.index() != node->work.index())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, handle_of(node.get())};
    const std::span own = inner_graphs(partner.work), other = inner_graphs(node->work);
    if (own.size() != other.size())
      return {cudaGraphExecUpdateErrorTopologyChanged, handle_of(node.get())};
    for (std::size_t i = 0; i < own.size(); ++i)
      if (const auto inner = compare(*own[i], *other[i]);
          inner.result != cudaGraphExecUpdateSuccess)
        return inner;
  }
  return {cudaGraphExecUpdateSuccess};
}

void update(Graph &old, const Graph &next) {
  old.conditions = next.conditions;
  for (std::size_t i = 0; i < old.nodes.size(); ++i) {
    Work work = next.nodes[i]->work;
    // The inner graphs stay the same objects, since the program names their nodes.
    const std::span kept = inner_graphs(old.nodes[i]->work), taken = inner_graphs(work);
    for (std::size_t k = 0; k < kept.size(); ++k)
      update(*kept[k], *std::exchange(taken[k], kept[k]));
    old.nodes[i]->work = std::move(work);
  }
}

Node &switchable(cudaGraphExec_t exec, cudaGraphNode_t original) {
  Node &node = node_in(exec, original);
  require(type_of(node.work) <= cudaGraphNodeTypeMemset);
  return node;
}

} // namespace

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  return api([&] {
    current_device();
    require(graph && flags == 0);
    *graph = publish(std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  return api([&] {
    cudaGraph_t &result = given(clone);
    result = publish(copy_of(graph));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api([&] {
    device_count();
    require(!graph_of(graph).is_borrowed);
    withdraw(graph_of(graph));
  });
}

cudaError_t cudaGraphAddKernelNode(VKCC_CUDA_NEW_NODE, const cudaKernelNodeParams *launch) {
  return add_node(node, graph, after, count, [&] { return launch_of(launch); });
}

cudaError_t cudaGraphAddMemcpyNode(VKCC_CUDA_NEW_NODE, const cudaMemcpy3DParms *copy) {
  return add_node(node, graph, after, count, [&] { return Copy(given(copy)); });
}

cudaError_t cudaGraphAddMemcpyNode1D(VKCC_CUDA_NEW_NODE, void *to, const void *from, size_t size,
                                     cudaMemcpyKind kind) {
  return add_node(node, graph, after, count,
                  [&] { return Copy(linear_copy(to, from, size, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(VKCC_CUDA_NEW_NODE, const void *symbol, const void *from,
                                           size_t size, size_t offset, cudaMemcpyKind kind) {
  return add_node(node, graph, after, count,
                  [&] { return copy_to_symbol(symbol, from, size, offset, kind); });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(VKCC_CUDA_NEW_NODE, void *to, const void *symbol,
                                             size_t size, size_t offset, cudaMemcpyKind kind) {
  return add_node(node, graph, after, count,
                  [&] { return copy_from_symbol(to, symbol, size, offset, kind); });
}

cudaError_t cudaGraphAddMemsetNode(VKCC_CUDA_NEW_NODE, const cudaMemsetParams *fill) {
  return add_node(node, graph, after, count, [&] { return Fill(given(fill)); });
}

cudaError_t cudaGraphAddHostNode(VKCC_CUDA_NEW_NODE, const cudaHostNodeParams *call) {
  return add_node(node, graph, after, count, [&] { return call_of(call); });
}

cudaError_t cudaGraphAddChildGraphNode(VKCC_CUDA_NEW_NODE, cudaGraph_t child) {
  return add_node(node, graph, after, count, [&] {
    const auto copy = copy_of(child);
    copy->is_borrowed = true;
    return ChildGraph{copy};
  });
}

cudaError_t cudaGraphAddEmptyNode(VKCC_CUDA_NEW_NODE) {
  return add_node(node, graph, after, count, [] { return Nothing{}; });
}

cudaError_t cudaGraphAddEventRecordNode(VKCC_CUDA_NEW_NODE, cudaEvent_t event) {
  return add_node(node, graph, after, count, [&] { return RecordEvent{event_of(event)}; });
}

cudaError_t cudaGraphAddEventWaitNode(VKCC_CUDA_NEW_NODE, cudaEvent_t event) {
  return add_node(node, graph, after, count, [&] { return WaitForEvent{event_of(event)}; });
}

cudaError_t cudaGraphAddMemAllocNode(VKCC_CUDA_NEW_NODE, cudaMemAllocNodeParams *allocation) {
  return add_node(node, graph, after, count, [&] {
    require(given(allocation).bytesize != 0 && allocation->accessDescCount == 0 &&
            allocation->poolProps.location.type == cudaMemLocationTypeDevice);
    const auto owned = std::make_shared<GraphMemory>(allocate(
        device_at(allocation->poolProps.location.id), Memory::device, allocation->bytesize));
    allocation->dptr = owned->memory->pointer();
    return Allocate{owned};
  });
}

cudaError_t cudaGraphAddMemFreeNode(VKCC_CUDA_NEW_NODE, void *pointer) {
  return add_node(node, graph, after, count, [&] { return Free{graph_memory_at(pointer)}; });
}

cudaError_t cudaGraphAddNode(VKCC_CUDA_NEW_NODE, cudaGraphNodeParams *work) {
  if (work)
    switch (work->type) {
    case cudaGraphNodeTypeKernel:
      return cudaGraphAddKernelNode(node, graph, after, count, &work->kernel);
    case cudaGraphNodeTypeMemcpy:
      return cudaGraphAddMemcpyNode(node, graph, after, count, &work->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return cudaGraphAddMemsetNode(node, graph, after, count, &work->memset);
    case cudaGraphNodeTypeHost:
      return cudaGraphAddHostNode(node, graph, after, count, &work->host);
    case cudaGraphNodeTypeGraph:
      return cudaGraphAddChildGraphNode(node, graph, after, count, work->graph.graph);
    case cudaGraphNodeTypeEmpty:
      return cudaGraphAddEmptyNode(node, graph, after, count);
    case cudaGraphNodeTypeWaitEvent:
      return cudaGraphAddEventWaitNode(node, graph, after, count, work->eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return cudaGraphAddEventRecordNode(node, graph, after, count, work->eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
      return cudaGraphAddMemAllocNode(node, graph, after, count, &work->alloc);
    case cudaGraphNodeTypeMemFree:
      return cudaGraphAddMemFreeNode(node, graph, after, count, work->free.dptr);
    case cudaGraphNodeTypeConditional:
      return add_node(node, graph, after, count, [&] { return conditional_of(work->conditional); });
    }
  return api([] { fail(cudaErrorInvalidValue); });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned initial, unsigned flags) {
  return api([&] {
    require(handle && flags <= cudaGraphCondAssignDefault);
    Graph &owner = graph_of(graph);
    const std::shared_ptr<Allocation> word = allocate(current_device(), Memory::device, 4);
    word->condition = owner.conditions.emplace_back(
        std::make_shared<Condition>(word, flags != 0 ? std::optional(initial) : std::nullopt));
    *handle = reinterpret_cast<cudaGraphConditionalHandle>(word->pointer());
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api([&] {
    const std::shared_ptr<Node> gone = the<Handles<Node>>().get(node);
    require(!gone->graph->is_borrowed);
    withdraw(*gone);
    std::erase(gone->graph->nodes, gone);
    for (const auto &other : gone->graph->nodes)
      std::erase(other->after, gone.get());
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count) {
  return api([&] { change_edges(graph, from, to, count, /*adds=*/true); });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count) {
  return api([&] { change_edges(graph, from, to, count, /*adds=*/false); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return api([&] {
    list(nodes_where(graph_of(graph), [](const Node &) { return true; }), nodes, given(count));
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return api([&] {
    list(nodes_where(graph_of(graph), [](const Node &each) { return each.after.empty(); }), nodes,
         given(count));
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count) {
  return api([&] {
    require(!from == !to);
    std::vector<Node *> sources, targets;
    for (const auto &node : graph_of(graph).nodes) {
      sources.insert(sources.end(), node->after.begin(), node->after.end());
      targets.resize(sources.size(), node.get());
    }
    std::size_t room = given(count);
    list(sources, from, room);
    list(targets, to, *count);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return api([&] { given(type) = type_of(node_of(node).work); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         size_t *count) {
  return api([&] { list(node_of(node).after, nodes, given(count)); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           size_t *count) {
  return api([&] {
    const Node &earlier = node_of(node);
    list(nodes_where(
             *earlier.graph,
             [&](const Node &each) { return std::ranges::count(each.after, &earlier) != 0; }),
         nodes, given(count));
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return api([&] { given(found) = handle_of(&given(graph_of(clone).copy_of(node_of(original)))); });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
  return api([&] {
    given(child) = reinterpret_cast<cudaGraph_t>(work_of<ChildGraph>(node_of(node)).graph.get());
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *launch) {
  return api([&] {
    Node &holder = node_of(node);
    auto &own = work_of<Launch>(holder);
    holder.argument_addresses = own.argument_addresses();
    given(launch) = {const_cast<void *>(own.function->host),
                     own.grid,
                     own.block,
                     static_cast<unsigned>(own.shared),
                     holder.argument_addresses.data(),
                     nullptr};
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *launch) {
  return set(node, [&] { return launch_of(launch); });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *copy) {
  return api([&] { given(copy) = work_of<Copy>(node_of(node)).given; });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *copy) {
  return set(node, [&] { return Copy(given(copy)); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t size, cudaMemcpyKind kind) {
  return set(node, [&] { return Copy(linear_copy(to, from, size, kind)); });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *fill) {
  return api([&] { given(fill) = work_of<Fill>(node_of(node)).given; });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *fill) {
  return set(node, [&] { return Fill(given(fill)); });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *call) {
  return api([&] { given(call) = work_of<HostCall>(node_of(node)).given; });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *call) {
  return set(node, [&] { return call_of(call); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api([&] {
    current_device();
    require((flags & ~static_cast<unsigned long long>(cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                                      cudaGraphInstantiateFlagUseNodePriority)) ==
            0);
    Graph &source = graph_of(graph);
    // Two would share the conditions.
    require(source.conditions.empty() || source.instance.expired(), cudaErrorNotSupported);
    const auto made = std::make_shared<Exec>(source);
    the<Handles<Exec>>().add(exec, made);
    source.instance = made->mark;
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return api([&] {
    device_count();
    const std::shared_ptr<Exec> gone = the<Handles<Exec>>().remove(exec);
    gone->mark.reset();
    // Its last launch may still need the memory that it allocates.
    if (const std::shared_ptr<Stream> stream = gone->last_stream.lock())
      stream->submit([gone] {});
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  // Its kernels were loaded when their nodes were made.
  return api([&] {
    stream_of(stream);
    exec_of(exec);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    Exec &own = exec_of(exec);
    refuse_if_capturing(*on);
    on->in_order([&] {
      if (const std::shared_ptr<Stream> last = std::exchange(own.last_stream, on).lock();
          last && last != on)
        on->wait_for(last->mark());
      own.graph.reset_conditions(*on);
      own.graph.run(*on);
    });
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result) {
  return api([&] {
    given(result) = compare(exec_of(exec).graph, graph_of(graph));
    require(result->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    update(exec_of(exec).graph, graph_of(graph));
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
  return set(exec, node, [&] { return launch_of(launch); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *copy) {
  return set(exec, node, [&] { return Copy(given(copy)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                               const void *from, size_t size, cudaMemcpyKind kind) {
  return set(exec, node, [&] { return Copy(linear_copy(to, from, size, kind)); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *fill) {
  return set(exec, node, [&] { return Fill(given(fill)); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *call) {
  return set(exec, node, [&] { return call_of(call); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled) {
  return api([&] { switchable(exec, node).enabled = enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled) {
  return api([&] { given(enabled) = switchable(exec, node).enabled; });
}
