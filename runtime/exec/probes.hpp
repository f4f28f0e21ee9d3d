// Tiny kernels that find out what a driver really does.
#pragma once

#include "exec/queue.hpp"
#include "vulkan/probe_results.hpp"

namespace vkcc::rt {

/// From the settings' overrides, else the cache, else the device.
Probes probe(Allocator &allocator, Queue &queue, const Settings &settings);

} // namespace vkcc::rt
