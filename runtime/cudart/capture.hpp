// Capturing a stream's work as a graph. A call that a capture forbids fails, and spoils the
// capture. One mutex guards all captures, and a program that has none never takes it.
#pragma once

#include "cudart/graph.hpp"

namespace vkcc::cudart {

bool is_capturing(Stream &stream);

/// Each returns false, having done nothing, if no capture is involved.
bool try_capture(Stream &stream, Work &work);
bool try_capture_record(Stream &stream, Event &event);
bool try_capture_wait(Stream &stream, Event &event);

/// For a call that waits for a stream, a device or an event.
void refuse_if_capturing(Stream &stream);
void refuse_if_capturing(const Device &device);
void refuse_if_captured(Event &event);
/// For a call that a graph would not repeat, such as an allocation. The modes say when it may run.
void refuse_during_capture();

/// For a stream that is being destroyed.
void abandon_capture(Stream &stream);

} // namespace vkcc::cudart
