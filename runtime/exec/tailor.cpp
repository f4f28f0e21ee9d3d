#include "exec/tailor.hpp"

#include "module/addresses.hpp"
#include "module/execution_modes.hpp"
#include "module/hidden_tests.hpp"
#include "module/matrices.hpp"
#include "module/native_routines.hpp"
#include "module/shared_views.hpp"
#include "module/split_mads.hpp"
#include "module/wide_addresses.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

SubgroupRequest subgroups_for(const abi::Kernel &kernel, const Context &context,
                              std::uint32_t invocations) {
  if (!needs_warps(kernel) && !uses_subgroups(kernel))
    return {};
  const bool any = kernel.any_subgroup_size && !needs_warps(kernel) && !needs_matrices(kernel);
  return request_subgroups(context, any ? any_lanes : lanes_of(kernel, context), invocations);
}

/// Only full subgroups are sure to give the right index. The id is cheaper, and will do where the
/// probe agrees and the driver has no other size to choose.
std::uint32_t index_source(const abi::Kernel &kernel, const SubgroupRequest &subgroups,
                           const Abilities &device) {
  const bool in_order = device.probes.lane_order != 0;
  if (subgroups.full() && (!in_order || has_several_subgroup_sizes(*device.context)))
    return VKCC_INDEX_FROM_LANES;
  if (!in_order && uses_subgroups(kernel))
    fail(VKCC_ERROR_UNSUPPORTED, device.info.name,
         " keeps lanes in order only in full subgroups; make the workgroup a multiple of ",
         device.info.reported_subgroup_size);
  return VKCC_INDEX_FROM_X;
}

ExecutionModes modes_for(const Entry &entry, const Abilities &device) {
  const Context &context = *device.context;
  const abi::Reflection &module = entry.variant.reflection;
  ExecutionModes modes = offered_float_modes(context);
  modes.float32.denormals |=
      device.probes.keeps_denormals && may_keep_denormals_unadvertised(context);
  // Some devices have one setting for all widths, and doubles always keep their denormals.
  if (module.denormals == abi::Denormals::flush &&
      context.float_controls.denormBehaviorIndependence !=
          VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE)
    modes.float32.denormals = false;
  if (module.fast_math)
    modes.float32.special_values = modes.float64.special_values = false;
  modes.maximal_reconvergence =
      uses_subgroups(entry.kernel) && device.features.contains("maximal-reconvergence");
  return modes;
}

bool may_have_views(const abi::Kernel &kernel, const Constants &constants,
                    const Abilities &device) {
  std::uint64_t bytes = shared_bytes(kernel, invocations_in(constants));
  for (const auto &[id, value] : constants)
    bytes +=
        id == VKCC_SPEC_DYNAMIC_SHARED && kernel.dynamic_shared ? value + most_view_padding : 0;
  return device.features.contains("shared-views") && bytes <= device.info.max_shared_bytes;
}

} // namespace

std::vector<std::uint32_t> bindings_of(const abi::Kernel &kernel) {
  std::vector<std::uint32_t> bindings;
  const auto add = [&](std::int32_t binding) {
    if (binding != abi::no_binding)
      bindings.push_back(binding);
  };
  for (const abi::PointerSlot &slot : kernel.pointers)
    add(slot.binding);
  if (kernel.spilled)
    add(kernel.arguments_binding);
  if (kernel.reports)
    add(kernel.report_binding);
  return bindings;
}

bool uses_subgroups(const abi::Kernel &kernel) {
  return std::ranges::any_of(kernel.features,
                             [](const std::string &name) { return name.starts_with("subgroup-"); });
}

bool needs_warps(const abi::Kernel &kernel) {
  return std::ranges::count(kernel.features, "warps") != 0;
}

bool needs_matrices(const abi::Kernel &kernel) {
  return std::ranges::count(kernel.features, "matrices") != 0;
}

std::uint32_t lanes_of(const abi::Kernel &kernel, const Context &context) {
  return needs_warps(kernel) || std::ranges::count(kernel.features, "matrix-lanes") != 0
             ? lanes_for_warps(context)
             : context.subgroups.subgroupSize;
}

std::uint64_t shared_bytes(const abi::Kernel &kernel, std::uint32_t invocations) {
  return kernel.shared_size +
         round_up<std::uint64_t>(invocations, 32) * kernel.shared_per_invocation;
}

PipelineSource tailor(const Entry &entry, const Constants &constants, const Abilities &device) {
  const abi::Kernel &kernel = entry.kernel;
  const Probes &probes = device.probes;
  const DriverFaults &faults = device.faults;
  const bool keeps_denormals =
      probes.keeps_denormals && entry.variant.reflection.denormals == abi::Denormals::keep;
  const bool fma_flushes = keeps_denormals && faults.has(Fault::flushing_fma);
  ExecutionModes modes = modes_for(entry, device);
  const std::uint32_t invocations = invocations_in(constants);
  Words words = with_flat_workgroup(cut_kernel(entry.variant.words, kernel), invocations);
  words = with_native_routines(words, {.halves = probes.exact_halves != 0,
                                       .half_fma = probes.exact_halves && probes.fused_fma16,
                                       .dot_products = device.features.contains("dot-products")});
  if (fma_flushes && has_mads(words)) {
    const bool float_controls2 = device.features.contains("float-controls2");
    words = with_split_mads(words, float_controls2);
    if (float_controls2)
      for (FloatModes *width : {&modes.float16, &modes.float32, &modes.float64})
        width->special_values = false;
  }
  words = with_modes(words, modes);
  if (!device.probes.rounds_to_nearest && !entry.variant.reflection.fast_math && uses_floats(words))
    fail(VKCC_ERROR_UNSUPPORTED, device.info.name,
         " does not round floating-point results to the nearest; compile with -ffast-math to "
         "accept that");
  if (probes.wide_addresses && device.features.contains("int64") &&
      device.context->address_bias == 0)
    words = with_wide_addresses(
        words, std::ranges::count(constants, Constants::value_type{VKCC_SPEC_INTERIOR, 1}) != 0);
  if (faults.has(Fault::unmasked_loads))
    words = with_masked_loads(words);
  if (faults.has(Fault::flushed_integers))
    words = with_hidden_tests(words);
  if (device.context->address_bias != 0)
    words = with_address_bias(words, device.context->address_bias);
  if (needs_matrices(kernel))
    words = with_khronos_matrices(words);
  const std::optional<Words> with_views =
      may_have_views(kernel, constants, device) ? with_shared_views(words) : std::nullopt;
  PipelineSource source{with_views.value_or(std::move(words)), entry.name, entry_name(kernel),
                        bindings_of(kernel), constants};
  source.subgroups = subgroups_for(kernel, *device.context, invocations);
  source.measured = device.measures || device.short_of_registers();
  source.constants.insert(
      source.constants.end(),
      {{VKCC_SPEC_SOFT_FMA32, !probes.fused_fma32},
       {VKCC_SPEC_SOFT_FMA64, !probes.fused_fma64},
       {VKCC_SPEC_SOFT_ROUNDING, !probes.exact_rounding},
       {VKCC_SPEC_LOOPS_CAPPED, faults.has(Fault::fence_is_barrier)},
       {VKCC_SPEC_CHECK_LOOPS, faults.has(Fault::loop_cap)},
       {VKCC_SPEC_CAUTIOUS, faults.guards()},
       {VKCC_SPEC_CASTS_CLAMP, probes.casts_clamp},
       {VKCC_SPEC_LONG_LOCALS, device.context->driver_id == VK_DRIVER_ID_NVIDIA_PROPRIETARY},
       {VKCC_SPEC_SHARED_VIEWS, with_views.has_value()},
       {VKCC_SPEC_PRECISE_EXP2, probes.precise_exp2},
       {VKCC_SPEC_KEEPS_DENORMALS, keeps_denormals},
       {VKCC_SPEC_FMA_FLUSHES, fma_flushes},
       {VKCC_SPEC_TWO_WARPS, device.splits_subgroups()},
       {VKCC_SPEC_LOCAL_INDEX, index_source(kernel, source.subgroups, device)}});
  source.samples = std::ranges::count(kernel.features, "samplers") != 0;
  return source;
}

} // namespace vkcc::rt
