// Finds the reflection in a SPIR-V module, and cuts one kernel out.
#pragma once

#include "abi/reflection.hpp"

namespace vkcc::rt {

using Words = std::vector<std::uint32_t>;

/// Refuses what is not an undamaged module of vkcc's.
abi::Reflection read_reflection(std::span<const std::uint32_t> words);

/// A module with only this kernel. `words` have passed `read_reflection`.
Words cut_kernel(std::span<const std::uint32_t> words, const abi::Kernel &kernel);

/// Gives the result of `cut_kernel` a workgroup of one row. Subgroups then span the rows of the
/// source's workgroup on every driver, and only the limits of the first axis apply.
Words with_flat_workgroup(std::span<const std::uint32_t> words, std::uint32_t invocations);

/// What the entry point is called after the cut. The validation layer refuses long names, which
/// templates give.
std::string entry_name(const abi::Kernel &kernel);

} // namespace vkcc::rt
