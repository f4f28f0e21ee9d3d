// Graphs. One runs by giving its nodes to a stream, each after those that it depends on.
#pragma once

#include "cudart/work.hpp"

namespace vkcc::cudart {

struct Node {
  Graph *graph;
  Work work;
  std::vector<Node *> after;
  /// Tells nodes apart even after they are destroyed. A copy of a node has its `id` as `origin`.
  std::uint64_t id, origin = 0;
  bool enabled = true;
  /// For cudaGraphKernelNodeGetParams to point to.
  std::vector<void *> argument_addresses{};
};

struct Graph {
  Graph() = default;
  Graph(const Graph &other);
  Graph &operator=(const Graph &) = delete;

  Node &add(Work work, std::vector<Node *> after);
  /// The node that was copied from `original`, or null.
  Node *copy_of(const Node &original) const;
  /// Fills in `order`, also of the child graphs. Throws if the dependencies form a circle.
  void sort();
  /// Gives the conditions their initial values, those of inner graphs too. A launch starts with it.
  void reset_conditions(Stream &stream) const;
  void run(Stream &stream) const;

  std::vector<std::shared_ptr<Node>> nodes;
  std::vector<const Node *> order;
  std::vector<std::shared_ptr<Condition>> conditions;
  /// Whether the last instance that was made of it still exists.
  std::weak_ptr<void> instance;
  /// It belongs to a node, or to a capture that has not ended.
  bool is_borrowed = false;
};

/// Gives the program handles to the graph and its nodes, or takes them back.
cudaGraph_t publish(const std::shared_ptr<Graph> &graph);
cudaGraphNode_t publish(const std::shared_ptr<Node> &node);
void withdraw(const Graph &graph);
void withdraw(Node &node);

/// The nodes of `graph` that the program names, each once.
std::vector<Node *> nodes_in(const Graph &graph, const cudaGraphNode_t *handles, std::size_t count);

/// The allocation of a graph that starts at `pointer`.
std::shared_ptr<Allocation> graph_memory_at(void *pointer);

} // namespace vkcc::cudart
