#include "exec/program.hpp"

#include "module/execution_modes.hpp"
#include "module/masked_loads.hpp"
#include "module/split_mads.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

/// A program that sweeps a constant must not collect pipelines for ever.
constexpr std::size_t most_pipelines = 256;
/// Drivers have limits that Vulkan does not report, and give no reason when one is passed.
constexpr std::uint32_t much_private_memory = 4096;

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

std::optional<Failure> missing_features(const abi::Kernel &kernel, const Abilities &device) {
  std::string missing;
  std::string ways;
  for (const std::string &feature : kernel.features) {
    if (device.features.contains(feature))
      continue;
    join(missing, feature);
    if (const std::string_view way = way_around(feature); ways.find(way) == ways.npos)
      join(ways, way, ", and ");
  }
  if (missing.empty())
    return std::nullopt;
  return Failure(VKCC_ERROR_UNSUPPORTED,
                 text("needs ", missing, ", which ", device.info.name, " lacks or has disabled",
                      ways.empty() ? "" : "; compile with ", ways));
}

std::optional<Failure> obstacle(const abi::Kernel &kernel, const Abilities &device) {
  if (auto missing = missing_features(kernel, device))
    return missing;
  const vkcc_device_info &info = device.info;
  if (uses_subgroups(kernel) && info.subgroup_size != 0 &&
      info.subgroup_size != info.reported_subgroup_size)
    return Failure(VKCC_ERROR_UNSUPPORTED,
                   text("uses subgroups, but ", info.name, " reports ", info.reported_subgroup_size,
                        " lanes and runs ", info.subgroup_size));
  const auto past = [&](std::uint64_t needed, const char *what, std::uint64_t limit) {
    return Failure(VKCC_ERROR_LIMIT,
                   text("needs ", needed, what, ", and ", info.name, " has ", limit));
  };
  if (kernel.shared_size > info.max_shared_bytes)
    return past(kernel.shared_size, " bytes of shared memory", info.max_shared_bytes);
  if (const std::size_t count = bindings_of(kernel).size(); count > info.max_bindings)
    return past(count, " buffer bindings", info.max_bindings);
  return std::nullopt;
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

/// Whether a large workgroup would leave the entry's emulated warps no room, where another version
/// has enough.
bool is_cramped(const Entry &entry, const vkcc_kernel &kernel, const vkcc_device_info &device) {
  const abi::Kernel &own = entry.kernel;
  return own.shared_scratch_size == 0 && own.shared_per_invocation != 0 &&
         own.shared_size + std::uint64_t{own.shared_per_invocation} * device.max_workgroup_size >
             device.max_shared_bytes &&
         std::ranges::any_of(kernel.entries, [&](const Entry *other) {
           return &other->variant == &entry.variant && other->kernel.shared_scratch_size != 0;
         });
}

/// Whether the entry may stand for its kernel in every launch on the device, if it can run there.
bool is_candidate(const Entry &entry, const vkcc_kernel &kernel, const Abilities &device) {
  const bool has_others = &kernel.entries.front()->variant != &entry.variant;
  return !entry.kernel.apart && !entry.wide && !is_cramped(entry, kernel, device.info) &&
         !(entry.variant.reflection.only_without_float64 && has_others &&
           entry.kernel.narrowed_float64 && device.features.contains("float64"));
}

const Entry &choose(const vkcc_kernel &kernel, const Abilities &device) {
  if (const Entry *entry = best_entry(kernel, device))
    return *entry;
  // The last variant asks the least.
  const auto last =
      std::find_if(kernel.entries.rbegin(), kernel.entries.rend(),
                   [&](const Entry *entry) { return is_candidate(*entry, kernel, device); });
  const Failure why = *obstacle((*last)->kernel, device);
  fail(why.status(), "kernel '", kernel.name, "' ", why.what());
}

} // namespace

const Entry *best_entry(const vkcc_kernel &kernel, const Abilities &device) {
  const auto best = std::ranges::find_if(kernel.entries, [&](const Entry *entry) {
    return is_candidate(*entry, kernel, device) && !obstacle(entry->kernel, device);
  });
  return best == kernel.entries.end() ? nullptr : *best;
}

Program::Program(const vkcc_kernel &kernel, const Abilities &device, const DiskCache &cache)
    : device_(device), cache_(cache) {
  const Entry &plain = choose(kernel, device);
  const auto may_run = [&](const Entry *each) {
    return &each->variant == &plain.variant && !obstacle(each->kernel, device) &&
           (each->kernel.shared_scratch_size != 0) == (plain.kernel.shared_scratch_size != 0);
  };
  for (auto each = kernel.entries.begin(); *each != &plain; ++each)
    if (!(*each)->wide && device.features.contains("apart") && may_run(*each))
      versions_.push_back(*each);
  for (const Entry *each : kernel.entries)
    if (!wide_ && each->wide && may_run(each))
      wide_ = each;
  versions_.push_back(&plain);
}

std::shared_ptr<const Pipeline> Program::pipeline(const Entry &entry, const Constants &constants) {
  const std::scoped_lock lock(mutex_);
  auto &pipelines = pipelines_[&entry];
  if (const auto known = pipelines.find(constants); known != pipelines.end())
    return known->second;

  const abi::Kernel &kernel = entry.kernel;
  const Probes &probes = device_.probes;
  const DriverFaults &faults = device_.faults;
  const bool keeps_denormals =
      probes.keeps_denormals && entry.variant.reflection.denormals == abi::Denormals::keep;
  const bool fma_flushes = keeps_denormals && faults.has(Fault::flushing_fma);
  ExecutionModes modes = modes_for(entry, device_);
  Words words = cut_kernel(entry.variant.words, kernel);
  if (fma_flushes && has_mads(words)) {
    const bool float_controls2 = device_.features.contains("float-controls2");
    words = with_split_mads(words, float_controls2);
    if (float_controls2)
      modes.float32.special_values = modes.float64.special_values = false;
  }
  words = with_modes(words, modes);
  if (!device_.probes.rounds_to_nearest && !entry.variant.reflection.fast_math &&
      uses_floats(words))
    fail(VKCC_ERROR_UNSUPPORTED, device_.info.name,
         " does not round floating-point results to the nearest; compile with -ffast-math to "
         "accept that");
  if (faults.has(Fault::unmasked_loads))
    words = with_masked_loads(words);
  PipelineSource source{words, entry.name, entry_name(kernel), bindings_of(kernel), constants};
  source.constants.insert(source.constants.end(),
                          {{VKCC_SPEC_SOFT_FMA32, !probes.fused_fma32},
                           {VKCC_SPEC_SOFT_FMA64, !probes.fused_fma64},
                           {VKCC_SPEC_SOFT_ROUNDING, !probes.exact_rounding},
                           {VKCC_SPEC_LOOPS_CAPPED, faults.has(Fault::fence_is_barrier)},
                           {VKCC_SPEC_CHECK_LOOPS, faults.has(Fault::loop_cap)},
                           {VKCC_SPEC_CAUTIOUS, faults.guards()},
                           {VKCC_SPEC_PRECISE_EXP2, probes.precise_exp2},
                           {VKCC_SPEC_KEEPS_DENORMALS, keeps_denormals},
                           {VKCC_SPEC_FMA_FLUSHES, fma_flushes},
                           {VKCC_SPEC_TWO_WARPS, device_.info.reported_subgroup_size == 64}});
  source.samples = std::ranges::count(kernel.features, "samplers") != 0;
  if (uses_subgroups(kernel))
    source.subgroup_invocations = constants[0][1] * constants[1][1] * constants[2][1];
  if (pipelines.size() == most_pipelines)
    pipelines.erase(pipelines.begin());
  try {
    return pipelines.emplace(constants, std::make_shared<Pipeline>(device_.context, cache_, source))
        .first->second;
  } catch (const Failure &failure) {
    if (failure.status() != VKCC_ERROR_DRIVER || kernel.private_size < much_private_memory)
      throw;
    fail(failure.status(), failure.what(), "; the likely cause is ", kernel.private_size,
         " bytes of local variables for each invocation: use smaller arrays, or a lower "
         "--max-recursion");
  }
}

} // namespace vkcc::rt
