#include "cudart/capture.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace vkcc::cudart {

struct Capture {
  std::shared_ptr<Graph> graph;
  unsigned long long id = 0;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  /// The first is the one where it began.
  std::vector<std::shared_ptr<Stream>> streams;
  /// The program gave the graph, and keeps it whatever happens.
  bool is_into_given = false;
  bool is_spoiled = false, has_ended = false;

  [[noreturn]] void spoil(cudaError_t code) {
    is_spoiled = true;
    fail(code);
  }
};

namespace {

struct Captures {
  std::mutex mutex;
  std::vector<std::shared_ptr<Capture>> active;
  std::atomic<bool> any = false;
  unsigned long long last_id = 0;
};

thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

/// Holds the mutex if there is a capture.
std::unique_lock<std::mutex> lock_if_any() {
  auto &captures = the<Captures>();
  return captures.any ? std::unique_lock(captures.mutex) : std::unique_lock<std::mutex>();
}

template <class Test> Capture *capture_with_stream(Test test) {
  for (const auto &capture : the<Captures>().active)
    if (std::ranges::any_of(capture->streams, [&](const auto &stream) { return test(*stream); }))
      return capture.get();
  return nullptr;
}

/// The capture that work in the legacy stream would have to wait for.
Capture *capture_before(const Stream &stream) {
  return !stream.is_legacy ? nullptr : capture_with_stream([&](const Stream &other) {
    return other.blocks() && other.device == stream.device;
  });
}

/// The capture that the stream's next work belongs to, or null.
Capture *capture_for(const Stream &stream) {
  if (Capture *before = capture_before(stream))
    before->spoil(cudaErrorStreamCaptureImplicit);
  Capture *own = stream.captured.capture.get();
  require(!own || !own->is_spoiled, cudaErrorStreamCaptureInvalidated);
  return own;
}

void add_missing(std::vector<Node *> &to, const std::vector<Node *> &more) {
  for (Node *node : more)
    if (std::ranges::count(to, node) == 0)
      to.push_back(node);
}

/// Whether the first stream comes after all that the others have added.
bool is_joined(const Capture &capture) {
  std::vector<Node *> pending = capture.streams.front()->captured.after;
  std::unordered_set<const Node *> before;
  while (!pending.empty()) {
    const Node *next = pending.back();
    pending.pop_back();
    if (before.insert(next).second)
      pending.insert(pending.end(), next->after.begin(), next->after.end());
  }
  return std::ranges::all_of(capture.streams, [&](const auto &stream) {
    return std::ranges::all_of(stream->captured.after,
                               [&](const Node *node) { return before.contains(node); });
  });
}

/// Without `into`, the capture makes a graph.
void begin(const std::shared_ptr<Stream> &on, cudaStreamCaptureMode mode,
           const std::shared_ptr<Graph> &into, std::vector<Node *> after) {
  require(!on->is_legacy, cudaErrorStreamCaptureUnsupported);
  require(mode <= cudaStreamCaptureModeRelaxed);
  auto &captures = the<Captures>();
  const std::scoped_lock lock(captures.mutex);
  require(!on->captured.capture, cudaErrorIllegalState);
  const auto capture =
      std::make_shared<Capture>(Capture{.graph = into ? into : std::make_shared<Graph>(),
                                        .id = ++captures.last_id,
                                        .mode = mode,
                                        .streams = {on},
                                        .is_into_given = into != nullptr});
  if (!into) {
    capture->graph->is_borrowed = true;
    publish(capture->graph);
  }
  on->captured = {capture, std::move(after)};
  captures.active.push_back(capture);
  captures.any = true;
}

/// Needs the mutex. The graph is given up unless it is `kept`.
void end(const std::shared_ptr<Capture> &capture, bool kept) {
  for (const auto &stream : std::exchange(capture->streams, {}))
    stream->captured = {};
  capture->has_ended = true;
  const std::shared_ptr<Graph> graph = std::move(capture->graph);
  if (!capture->is_into_given) {
    graph->is_borrowed = false;
    if (!kept)
      withdraw(*graph);
  }
  auto &captures = the<Captures>();
  std::erase(captures.active, capture);
  captures.any = !captures.active.empty();
}

} // namespace

bool is_capturing(Stream &stream) {
  const auto lock = lock_if_any();
  return lock && stream.captured.capture;
}

bool try_capture(Stream &stream, Work &work) {
  const auto lock = lock_if_any();
  Capture *capture = lock ? capture_for(stream) : nullptr;
  if (!capture)
    return false;
  stream.captured.after.assign(1, &capture->graph->add(std::move(work), stream.captured.after));
  publish(capture->graph->nodes.back());
  return true;
}

bool try_capture_record(Stream &stream, Event &event) {
  const auto lock = lock_if_any();
  const bool captures = lock && capture_for(stream);
  const std::scoped_lock own(event.mutex);
  event.captured = captures ? stream.captured : CapturePoint{};
  return captures;
}

bool try_capture_wait(Stream &stream, Event &event) {
  const auto lock = lock_if_any();
  const std::scoped_lock own(event.mutex);
  const std::shared_ptr<Capture> &source = event.captured.capture;
  require(!source || (lock && !source->has_ended));
  Capture *current = lock ? capture_for(stream) : nullptr;
  if (!source) {
    if (current && event.marker)
      current->spoil(cudaErrorStreamCaptureIsolation);
    return current != nullptr;
  }
  if (stream.is_legacy)
    source->spoil(cudaErrorStreamCaptureImplicit);
  if (current && current != source.get()) {
    source->is_spoiled = true;
    current->spoil(cudaErrorStreamCaptureMerge);
  }
  if (!current) {
    stream.captured.capture = source;
    source->streams.push_back(stream.shared_from_this());
  }
  add_missing(stream.captured.after, event.captured.after);
  return true;
}

void refuse_if_capturing(Stream &stream) {
  const auto lock = lock_if_any();
  if (Capture *capture = lock ? capture_for(stream) : nullptr)
    capture->spoil(cudaErrorStreamCaptureUnsupported);
}

void refuse_if_capturing(const Device &device) {
  const auto lock = lock_if_any();
  if (Capture *capture = lock ? capture_with_stream([&](const Stream &each) {
        return each.device.get() == &device;
      })
                              : nullptr)
    capture->spoil(cudaErrorStreamCaptureUnsupported);
}

void refuse_if_captured(Event &event) {
  const auto lock = lock_if_any();
  const std::scoped_lock own(event.mutex);
  if (Capture *capture = event.captured.capture.get()) {
    require(lock && !capture->has_ended);
    capture->spoil(cudaErrorCapturedEvent);
  }
}

void refuse_during_capture() {
  const auto lock = lock_if_any();
  if (!lock || thread_mode == cudaStreamCaptureModeRelaxed)
    return;
  for (const auto &capture : the<Captures>().active)
    if (capture->thread == std::this_thread::get_id()
            ? capture->mode != cudaStreamCaptureModeRelaxed
            : capture->mode == cudaStreamCaptureModeGlobal &&
                  thread_mode == cudaStreamCaptureModeGlobal)
      capture->spoil(cudaErrorStreamCaptureUnsupported);
}

void abandon_capture(Stream &stream) {
  const auto lock = lock_if_any();
  if (const std::shared_ptr<Capture> capture = lock ? stream.captured.capture : nullptr;
      capture && capture->streams.front().get() == &stream)
    end(capture, /*kept=*/false);
}

} // namespace vkcc::cudart

using namespace vkcc::cudart;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api([&] { begin(stream_of(stream), mode, nullptr, {}); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *after,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    const std::shared_ptr<Graph> into = the<Handles<Graph>>().get(graph);
    require(edges == nullptr);
    begin(on, mode, into, nodes_in(*into, after, count));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    offer(graph, nullptr);
    const std::scoped_lock lock(the<Captures>().mutex);
    const std::shared_ptr<Capture> capture = on->captured.capture;
    require(capture != nullptr, cudaErrorIllegalState);
    if (capture->streams.front() != on)
      capture->spoil(cudaErrorStreamCaptureUnmatched);
    const cudaError_t outcome = capture->mode != cudaStreamCaptureModeRelaxed &&
                                        capture->thread != std::this_thread::get_id()
                                    ? cudaErrorStreamCaptureWrongThread
                                : capture->is_spoiled  ? cudaErrorStreamCaptureInvalidated
                                : !is_joined(*capture) ? cudaErrorStreamCaptureUnjoined
                                                       : cudaSuccess;
    if (outcome == cudaSuccess)
      offer(graph, reinterpret_cast<cudaGraph_t>(capture->graph.get()));
    end(capture, /*kept=*/outcome == cudaSuccess && graph);
    require(outcome == cudaSuccess, outcome);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **after, size_t *count) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    const std::scoped_lock lock(the<Captures>().mutex);
    require(!capture_before(*on), cudaErrorStreamCaptureImplicit);
    const Capture *capture = on->captured.capture.get();
    given(status) = !capture              ? cudaStreamCaptureStatusNone
                    : capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive;
    if (*status != cudaStreamCaptureStatusActive)
      return;
    offer(id, capture->id);
    offer(graph, reinterpret_cast<cudaGraph_t>(capture->graph.get()));
    offer(after, reinterpret_cast<const cudaGraphNode_t *>(on->captured.after.data()));
    offer(count, on->captured.after.size());
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
                                                size_t count, unsigned flags) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    const std::scoped_lock lock(the<Captures>().mutex);
    const Capture *capture = capture_for(*on);
    require(capture != nullptr, cudaErrorIllegalState);
    require(flags <= cudaStreamSetCaptureDependencies);
    const std::vector<Node *> named = nodes_in(*capture->graph, after, count);
    if (flags == cudaStreamSetCaptureDependencies)
      on->captured.after.clear();
    add_missing(on->captured.after, named);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return api([&] {
    require(given(mode) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, thread_mode);
  });
}
