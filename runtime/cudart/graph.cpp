#include "cudart/graph.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace vkcc::cudart {

Graph::Graph(const Graph &other) : conditions(other.conditions) {
  std::unordered_map<const Node *, Node *> copies;
  for (const auto &node : other.nodes) {
    Node &copy = add(node->work, node->after);
    copy.origin = node->id;
    for (std::shared_ptr<Graph> &inner : inner_graphs(copy.work))
      (inner = std::make_shared<Graph>(*inner))->is_borrowed = true;
    copies[node.get()] = &copy;
  }
  for (const auto &node : nodes)
    for (Node *&earlier : node->after)
      earlier = copies.at(earlier);
}

Node &Graph::add(Work work, std::vector<Node *> after) {
  static std::atomic<std::uint64_t> last_id = 0;
  return *nodes.emplace_back(
      std::make_shared<Node>(Node{this, std::move(work), std::move(after), ++last_id}));
}

Node *Graph::copy_of(const Node &original) const {
  for (const auto &node : nodes) {
    if (node->origin == original.id)
      return node.get();
    for (const auto &inner : inner_graphs(node->work))
      if (Node *found = inner->copy_of(original))
        return found;
  }
  return nullptr;
}

void Graph::sort() {
  std::unordered_map<const Node *, std::size_t> missing;
  std::unordered_map<const Node *, std::vector<const Node *>> later;
  order.clear();
  for (const auto &node : nodes) {
    missing[node.get()] = node->after.size();
    for (const Node *earlier : node->after)
      later[earlier].push_back(node.get());
    if (node->after.empty())
      order.push_back(node.get());
    for (const auto &inner : inner_graphs(node->work))
      inner->sort();
  }
  for (std::size_t next = 0; next < order.size();
       ++next) // NOLINT(modernize-loop-convert): it grows.
    for (const Node *each : later[order[next]])
      if (--missing[each] == 0)
        order.push_back(each);
  require(order.size() == nodes.size());
}

void Graph::reset_conditions(Stream &stream) const {
  for (const auto &condition : conditions)
    if (condition->initial)
      cudart::run(stream, Fill({condition->word->pointer(), 4, *condition->initial, 4, 1, 1}));
  for (const auto &node : nodes)
    for (const auto &inner : inner_graphs(node->work))
      inner->reset_conditions(stream);
}

void Graph::run(Stream &stream) const {
  for (const Node *node : order)
    if (node->enabled)
      cudart::run(stream, node->work, Pageable::in_turn);
}

cudaGraph_t publish(const std::shared_ptr<Graph> &graph) {
  for (const auto &node : graph->nodes)
    publish(node);
  cudaGraph_t handle = nullptr;
  the<Handles<Graph>>().add(&handle, graph);
  return handle;
}

cudaGraphNode_t publish(const std::shared_ptr<Node> &node) {
  for (const auto &inner : inner_graphs(node->work))
    publish(inner);
  cudaGraphNode_t handle = nullptr;
  the<Handles<Node>>().add(&handle, node);
  return handle;
}

void withdraw(const Graph &graph) {
  for (const auto &node : graph.nodes)
    withdraw(*node);
  the<Handles<Graph>>().remove(&graph);
}

void withdraw(Node &node) {
  for (const auto &inner : inner_graphs(node.work))
    withdraw(*inner);
  the<Handles<Node>>().remove(&node);
}

std::vector<Node *> nodes_in(const Graph &graph, const cudaGraphNode_t *handles,
                             std::size_t count) {
  require(handles || count == 0);
  std::vector<Node *> found;
  for (cudaGraphNode_t handle : std::span(handles, count)) {
    found.push_back(the<Handles<Node>>().get(handle).get());
    require(found.back()->graph == &graph);
  }
  std::vector<Node *> sorted = found;
  std::ranges::sort(sorted);
  require(std::ranges::adjacent_find(sorted) == sorted.end());
  return found;
}

std::shared_ptr<Allocation> graph_memory_at(void *pointer) {
  const Place place = find_place(pointer);
  require(place.memory && place.memory->in_graph && place.offset == 0);
  return place.memory;
}

} // namespace vkcc::cudart
