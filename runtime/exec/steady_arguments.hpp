// Watches which of a kernel's fixable arguments keep their values, so that the driver may take
// those for constants.
//
// The first launch fixes them all. A value that changes is passed as usual from then on, and after
// a second change all are. So a kernel is compiled at most three times, and which code a launch
// runs depends only on the launches before it, never on timing.
#pragma once

#include "abi/reflection.hpp"
#include "vulkan/pipeline.hpp"

namespace vkcc::rt {

class SteadyArguments {
public:
  /// Takes note of a launch with the argument block `block`, and adds its constants to `to`.
  void fix(const abi::Kernel &kernel, std::span<const std::byte> block, Constants &to);

private:
  std::vector<std::uint32_t> values_; ///< of the first launch
  std::uint32_t steady_ = 0;          ///< a bit for each
  bool changed_ = false;
};

} // namespace vkcc::rt
