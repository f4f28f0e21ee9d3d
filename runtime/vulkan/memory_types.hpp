// Chooses among a device's types of memory.
#pragma once

#include "vulkan/context.hpp"

namespace vkcc::rt {

enum class Place : std::uint8_t {
  device,
  host,
  unified ///< host memory that the host reaches at its device address
};

/// Whether the host can map all of the device's own memory, and read it at full speed.
bool maps_device_memory(const Context &context);

/// Those of the `allowed` types that suit a buffer, best first, and one for each heap. A device
/// that shares the host's memory goes on to the host's heaps when its own is full.
std::vector<std::uint32_t> memory_types(const Context &context, Place place, std::uint32_t allowed);
/// The best of the `allowed` types for an image.
std::uint32_t image_memory_type(const Context &context, std::uint32_t allowed);

std::uint64_t heap_bytes(const Context &context, std::uint32_t type);
/// In all the heaps that `Place::device` may take.
std::uint64_t device_memory_bytes(const Context &context);

} // namespace vkcc::rt
