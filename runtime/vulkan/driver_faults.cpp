#include "vulkan/driver_faults.hpp"

#include <vkcc/abi.h>

#include <algorithm>

namespace vkcc::rt {
namespace {

/// A workaround that weakens anything needs a driver that is identified for certain.
bool is_old_lavapipe(const Context &context, const Probes &probes) {
  return context.driver_id == VK_DRIVER_ID_MESA_LLVMPIPE && probes.saw_loop_cap;
}

/// A harmless workaround also applies where the probe could not run.
bool may_be_old_lavapipe(const Context &context, const Probes &probes) {
  return probes.loops_capped || is_old_lavapipe(context, probes);
}

struct KnownFault {
  Fault fault;
  std::string_view name;
  bool (*is_present)(const Context &, const Probes &);
  /// The VKCC_GUARD_ bit that turns on the workaround in the kernel, if it is such a one.
  std::uint32_t guard = 0;
};

// Each has a test that fails without the workaround: in test/Faults, or for NVIDIA in test/runtime.
constexpr std::array known_faults{
    // lavapipe 22 ends a kernel's loops silently after 65,535 iterations in all. The kernel finds
    // that out at its exit, and reports an error.
    KnownFault{Fault::loop_cap, "silent-loop-cap",
               [](const Context &, const Probes &probes) { return probes.loops_capped != 0; }},
    // lavapipe 22 takes a fence for a barrier, and ends the workgroup with its first subgroup. The
    // kernel leaves fences out.
    KnownFault{Fault::fence_is_barrier, "fence-is-barrier", is_old_lavapipe},
    // After a loop, a lane of lavapipe 22 sees the values of the last iteration that any lane ran.
    // Each loop gets a second exit that is never taken, so values leave it through phis.
    KnownFault{Fault::loop_values, "loop-values", may_be_old_lavapipe, VKCC_GUARD_LOOP_VALUES},
    // lavapipe 22 folds x + 0 and x * 0 without regard to signed zeros, infinities and NaNs. The
    // kernel hides the zero.
    KnownFault{Fault::folded_zeros, "folded-zeros", may_be_old_lavapipe, VKCC_GUARD_ZEROS},
    // lavapipe 22 gets the order of a sign-extended integer and a constant wrong. The kernel
    // extends the sign in a word of its own.
    KnownFault{Fault::sign_extension, "sign-extension", may_be_old_lavapipe,
               VKCC_GUARD_SIGN_EXTENSION},
    // On some processors, lavapipe 22 aborts on a 64-bit atomic whose operand has been
    // a double. The kernel passes the operand through an operation on integers.
    KnownFault{Fault::double_atomics, "double-atomics", may_be_old_lavapipe, VKCC_GUARD_ATOMICS},
    // SwiftShader rounds twice when it converts an unsigned of 2^31 or more to float. The kernel
    // converts it by halves.
    KnownFault{Fault::double_rounding, "double-rounding",
               [](const Context &, const Probes &probes) { return probes.exact_conversion == 0; },
               VKCC_GUARD_CONVERSION},
    // lavapipe 26 loads from an address that no lane reaches. See module/addresses.hpp.
    KnownFault{Fault::unmasked_loads, "unmasked-loads",
               [](const Context &context, const Probes &) {
                 return context.properties.vendorID == VK_VENDOR_ID_MESA;
               }},
    // lavapipe 26 tests some integers as floats, and flushes them. See module/hidden_tests.hpp.
    KnownFault{Fault::flushed_integers, "flushed-integers",
               [](const Context &context, const Probes &probes) {
                 return context.properties.vendorID == VK_VENDOR_ID_MESA &&
                        !probes.keeps_denormals && !probes.saw_loop_cap;
               }},
    // lavapipe filters unsigned channels of 8 bits with only 8 bits, and approximates sRGB. Such
    // images get no sampled copy, so kernels filter them in software.
    KnownFault{Fault::coarse_filter, "coarse-filter",
               [](const Context &context, const Probes &) {
                 return context.driver_id == VK_DRIVER_ID_MESA_LLVMPIPE;
               }},
    // NVIDIA's Fma flushes the denormals that its sums keep. See module/split_mads.hpp.
    KnownFault{Fault::flushing_fma, "flushing-fma", [](const Context &, const Probes &probes) {
                 return probes.keeps_denormals && !probes.fma_keeps_denormals;
               }}};

} // namespace

DriverFaults::DriverFaults(const Context &context, const Probes &probes) {
  for (const KnownFault &known : known_faults)
    if (known.is_present(context, probes) && !probes.ignored_faults.contains(known.name)) {
      found_ |= 1U << static_cast<unsigned>(known.fault);
      guards_ |= known.guard;
    }
}

bool is_fault_name(std::string_view name) {
  return std::ranges::count(known_faults, name, &KnownFault::name) != 0;
}

} // namespace vkcc::rt
