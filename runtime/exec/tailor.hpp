// Fits one entry point to one device: its code, its constants and its subgroups.
#pragma once

#include "exec/abilities.hpp"

namespace vkcc::rt {

std::vector<std::uint32_t> bindings_of(const abi::Kernel &kernel);
bool uses_subgroups(const abi::Kernel &kernel);
bool needs_warps(const abi::Kernel &kernel);
bool needs_matrices(const abi::Kernel &kernel);
/// The size of its subgroups, unless the driver may choose.
std::uint32_t lanes_of(const abi::Kernel &kernel, const Context &context);
/// Without what is sized at launch.
std::uint64_t shared_bytes(const abi::Kernel &kernel, std::uint32_t invocations);

/// `constants` start with the workgroup's size.
inline std::uint32_t invocations_in(const Constants &constants) {
  return constants[0][1] * constants[1][1] * constants[2][1];
}

PipelineSource tailor(const Entry &entry, const Constants &constants, const Abilities &device);

} // namespace vkcc::rt
