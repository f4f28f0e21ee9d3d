// The faults of drivers that the runtime works around, where it finds them.
#pragma once

#include "vulkan/context.hpp"
#include "vulkan/probe_results.hpp"

namespace vkcc::rt {

enum class Fault : std::uint8_t {
  loop_cap,
  fence_is_barrier,
  loop_values,
  folded_zeros,
  sign_extension,
  double_atomics,
  double_rounding,
  unmasked_loads,
  flushed_integers,
  coarse_filter,
  flushing_fma
};

class DriverFaults {
public:
  DriverFaults() = default;
  DriverFaults(const Context &context, const Probes &probes);

  bool has(Fault fault) const { return (found_ >> static_cast<unsigned>(fault) & 1) != 0; }
  /// The value of VKCC_SPEC_CAUTIOUS.
  std::uint32_t guards() const { return guards_; }

private:
  std::uint32_t found_ = 0;
  std::uint32_t guards_ = 0;
};

/// Whether `VKCC_PROBES` may switch a workaround off by this name, as its test does.
bool is_fault_name(std::string_view name);

} // namespace vkcc::rt
