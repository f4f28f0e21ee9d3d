// What a stream runs, and what a graph's node holds.
#pragma once

#include "cudart/array.hpp"
#include "cudart/registry.hpp"
#include "cudart/stream.hpp"

#include <optional>
#include <span>
#include <variant>

namespace vkcc::cudart {

struct Launch {
  /// Copies the arguments. Throws the errors that CUDA finds at a launch.
  Launch(const std::shared_ptr<Device> &owner, const void *stub, dim3 blocks, dim3 threads,
         std::size_t shared_bytes, void **arguments);

  std::shared_ptr<Device> device;
  std::shared_ptr<Function> function;
  Function::Loaded loaded{};
  dim3 grid, block;
  std::size_t shared;
  bool cooperative = false;
  /// Each argument starts at a multiple of 16.
  std::vector<std::byte> bytes;

  std::vector<void *> argument_addresses();
};

/// Rows of bytes, in slices.
struct Box {
  Place start;
  std::size_t pitch = 0, slice_pitch = 0;
};

/// Whether two arrays must have elements of one size. If not, the width counts the target's.
enum class Elements : bool { alike, any };

struct Copy {
  /// Throws the errors that CUDA finds in a copy. A variable's memory may stand for a pointer.
  explicit Copy(const cudaMemcpy3DParms &parameters,
                const std::shared_ptr<Allocation> &variable = nullptr,
                Elements elements = Elements::alike);

  cudaMemcpy3DParms given;
  cudaExtent extent;
  Box to, from;
  std::shared_ptr<Array> to_array, from_array;
};

struct Fill {
  Fill(const cudaMemsetParams &parameters, std::size_t slices = 1, std::size_t slice_pitch = 0);

  cudaMemsetParams given;
  cudaExtent extent;
  Box to;
};

struct HostCall {
  cudaHostNodeParams given;
};

struct Graph;
struct ChildGraph {
  std::shared_ptr<Graph> graph;
};
struct Nothing {};
struct WaitForEvent {
  std::shared_ptr<Event> event;
};
struct RecordEvent {
  std::shared_ptr<Event> event;
};

/// Memory that a graph allocates. It goes with the last graph, unless it is live then.
struct GraphMemory {
  explicit GraphMemory(std::shared_ptr<Allocation> allocated);
  ~GraphMemory();

  std::shared_ptr<Allocation> memory;
};
struct Allocate {
  std::shared_ptr<GraphMemory> owned;
};
struct Free {
  std::shared_ptr<Allocation> memory;
};

/// The word behind a cudaGraphConditionalHandle.
struct Condition {
  Condition(std::shared_ptr<Allocation> memory, std::optional<unsigned> first)
      : word(std::move(memory)), initial(first) {}
  ~Condition() { forget(*word); }

  std::shared_ptr<Allocation> word;
  std::optional<unsigned> initial;
  bool has_node = false;
};
struct Conditional {
  std::shared_ptr<Condition> condition;
  bool repeats;
  /// An `if` takes its first body for any value but 0. A `switch` takes the body of that number.
  bool switches;
  std::vector<std::shared_ptr<Graph>> bodies;
  /// For cudaConditionalNodeParams to point to.
  std::vector<cudaGraph_t> handles{};
};

/// In the order of cudaGraphNodeType.
using Work = std::variant<Launch, Copy, Fill, HostCall, ChildGraph, Nothing, WaitForEvent,
                          RecordEvent, Allocate, Free, Conditional>;

cudaGraphNodeType type_of(const Work &work);
/// A child graph, or the bodies of a conditional node.
std::span<std::shared_ptr<Graph>> inner_graphs(Work &work);

/// Whether pageable memory is read and written during the call, or when a graph comes to it.
enum class Pageable : bool { now, in_turn };

void run(Stream &stream, const Launch &launch);
void run(Stream &stream, const Copy &copy, Pageable when);
void run(Stream &stream, const Fill &fill);
void run(Stream &stream, const Work &work, Pageable when);

/// Runs the work in the stream's order, or adds it to the graph that the stream is capturing.
void enqueue(Stream &stream, Work work);

/// A copy of `size` bytes in a row.
cudaMemcpy3DParms linear_copy(void *to, const void *from, std::size_t size, cudaMemcpyKind kind);
Copy copy_to_symbol(const void *symbol, const void *from, std::size_t size, std::size_t offset,
                    cudaMemcpyKind kind);
Copy copy_from_symbol(void *to, const void *symbol, std::size_t size, std::size_t offset,
                      cudaMemcpyKind kind);

} // namespace vkcc::cudart
