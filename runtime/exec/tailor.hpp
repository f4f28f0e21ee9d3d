// Fits one entry point to one device: its code, its constants and its subgroups.
#pragma once

#include "exec/abilities.hpp"

namespace vkcc::rt {

std::vector<std::uint32_t> bindings_of(const abi::Kernel &kernel);
bool uses_subgroups(const abi::Kernel &kernel);
bool needs_warps(const abi::Kernel &kernel);
/// Without what is sized at launch.
std::uint64_t shared_bytes(const abi::Kernel &kernel, std::uint32_t invocations);

/// `constants` start with the workgroup's size.
inline std::uint32_t invocations_in(const Constants &constants) {
  return constants[0][1] * constants[1][1] * constants[2][1];
}

PipelineSource tailor(const Entry &entry, const Constants &constants, const Abilities &device);

} // namespace vkcc::rt
