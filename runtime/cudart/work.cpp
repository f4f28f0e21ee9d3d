#include "cudart/work.hpp"

#include "cudart/capture.hpp"

namespace vkcc::cudart {
namespace {

template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases> Overloaded(Cases...) -> Overloaded<Cases...>;

/// Repeats a copy to an array in what the device's samplers read.
void refresh_copies(Stream &stream, const Copy &copy) {
  const auto refresh = [array = copy.to_array, first = copy.given.dstPos,
                        size = copy.given.extent](vkcc_queue *queue) {
    array->storage->copies.refresh(queue, array->level, first, size);
  };
  const std::shared_ptr<Device> &owner = copy.to_array->storage->device;
  if (owner == stream.device)
    return stream.submit([&stream, refresh] { refresh(stream.queue()); });
  // A copy to another device has ended when the backlog comes to this.
  stream.submit([owner, refresh] {
    refresh(nullptr);
    owner->check(vkcc_queue_wait(vkcc_device_get_queue(owner->handle())));
  });
}

/// The host reads the condition in the stream's turn. The bodies are copied, since the program may
/// update them as soon as the launch has returned.
void run(Stream &stream, Conditional node) {
  for (std::shared_ptr<Graph> &body : node.bodies)
    (body = std::make_shared<Graph>(*body))->sort();
  stream.defer([&stream, node = std::move(node)] {
    do {
      unsigned value = 0;
      stream.device->check(
          vkcc_buffer_read(stream.queue(), node.condition->word->buffer.get(), 0, &value, 4));
      const std::size_t chosen = node.switches ? value : value == 0 ? 1 : 0;
      if (chosen >= node.bodies.size())
        return;
      node.bodies[chosen]->run(stream);
    } while (node.repeats);
  });
}

} // namespace

GraphMemory::GraphMemory(std::shared_ptr<Allocation> allocated) : memory(std::move(allocated)) {
  memory->charge_to(graph_pool(memory->device->ordinal));
  memory->in_graph = true;
  memory->is_live = false;
}

GraphMemory::~GraphMemory() {
  memory->in_graph = false;
  if (!memory->is_live)
    forget(*memory);
}

cudaGraphNodeType type_of(const Work &work) {
  if (std::holds_alternative<Allocate>(work))
    return cudaGraphNodeTypeMemAlloc;
  if (std::holds_alternative<Conditional>(work))
    return cudaGraphNodeTypeConditional;
  return std::holds_alternative<Free>(work) ? cudaGraphNodeTypeMemFree
                                            : static_cast<cudaGraphNodeType>(work.index());
}

std::span<std::shared_ptr<Graph>> inner_graphs(Work &work) {
  if (auto *child = std::get_if<ChildGraph>(&work))
    return {&child->graph, 1};
  if (auto *conditional = std::get_if<Conditional>(&work))
    return conditional->bodies;
  return {};
}

void run(Stream &stream, const Work &work, Pageable when) {
  std::visit(Overloaded{[&](const Launch &launch) { run(stream, launch); },
                        [&](const Copy &copy) {
                          run(stream, copy, when);
                          if (copy.to_array)
                            refresh_copies(stream, copy);
                        },
                        [&](const Fill &fill) { run(stream, fill); },
                        [&](const HostCall &call) {
                          stream.defer([&stream, call = call.given] {
                            stream.device->check(vkcc_queue_wait(stream.queue()));
                            stream.device->require_working();
                            call.fn(call.userData);
                          });
                        },
                        [&](const ChildGraph &child) { child.graph->run(stream); },
                        [](const Nothing &) {}, [&](const Conditional &node) { run(stream, node); },
                        [&](const WaitForEvent &wait) {
                          if (const std::shared_ptr<Marker> marker = wait.event->last())
                            stream.wait_for(marker);
                        },
                        [&](const RecordEvent &record) {
                          require(record.event->device == stream.device,
                                  cudaErrorInvalidResourceHandle);
                          std::shared_ptr<Marker> marker = stream.mark();
                          const std::scoped_lock lock(record.event->mutex);
                          record.event->marker.swap(marker);
                        },
                        [](const Allocate &allocate) { allocate.owned->memory->is_live = true; },
                        [&](const Free &free) {
                          free.memory->is_live = false;
                          if (!free.memory->in_graph)
                            forget(*free.memory);
                          // Once the earlier work is in the queue, librt-vk keeps the memory for
                          // it.
                          stream.submit([memory = free.memory] {});
                        }},
             work);
}

void enqueue(Stream &stream, Work work) {
  if (!try_capture(stream, work))
    stream.in_order([&] { run(stream, work, Pageable::now); });
}

} // namespace vkcc::cudart
