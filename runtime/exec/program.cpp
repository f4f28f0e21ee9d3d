#include "exec/program.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

/// A program that sweeps a constant must not collect pipelines for ever.
constexpr std::size_t most_pipelines = 256;
/// Drivers have limits that Vulkan does not report, and give no reason when one is passed.
constexpr std::uint32_t much_private_memory = 4096;
/// Emulated warps cost three barriers for each operation, which a few spills do not.
constexpr std::uint64_t spills_worth_emulation = 200;

std::optional<Failure> missing_features(const abi::Kernel &kernel, const Abilities &device) {
  std::string missing;
  std::string ways;
  const bool needs_lanes = std::ranges::count(kernel.features, "matrix-lanes") != 0;
  for (std::string feature : kernel.features) {
    if (needs_lanes && feature.starts_with("matrix-") && feature != "matrix-lanes")
      feature += "-lanes";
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
  return !entry.kernel.apart && !needs_matrices(entry.kernel) && !entry.wide &&
         !is_cramped(entry, kernel, device.info) &&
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

Program::Program(const vkcc_kernel &kernel, const Abilities &device, const DiskCache &cache,
                 Log &log)
    : device_(device), cache_(cache), log_(log) {
  const Entry &plain = choose(kernel, device);
  const auto may_run = [&](const Entry *each) {
    return &each->variant == &plain.variant && !obstacle(each->kernel, device) &&
           (each->kernel.shared_scratch_size != 0) == (plain.kernel.shared_scratch_size != 0);
  };
  for (auto each = kernel.entries.begin(); *each != &plain; ++each)
    if (!(*each)->wide && (!(*each)->kernel.apart || device.features.contains("apart")) &&
        may_run(*each))
      versions_.push_back(*each);
  for (const Entry *each : kernel.entries)
    if (each->wide && may_run(each))
      wide_.push_back(each);
  versions_.push_back(&plain);
  for (const Entry *each : kernel.entries)
    if (!emulated_ && needs_warps(plain.kernel) && !needs_warps(each->kernel) &&
        is_candidate(*each, kernel, device) && may_run(each))
      emulated_ = each;
}

bool Program::suits(const Entry &entry, std::uint32_t invocations) const {
  return !needs_matrices(entry.kernel) ||
         invocations % lanes_of(entry.kernel, *device_.context) == 0;
}

const Entry *Program::wide_version(std::uint32_t invocations) const {
  const auto best =
      std::ranges::find_if(wide_, [&](const Entry *each) { return suits(*each, invocations); });
  return best == wide_.end() ? nullptr : *best;
}

const Entry &Program::leanest(const Entry &best, const Constants &constants,
                              std::uint64_t free_shared) {
  const Entry *chosen = &best;
  if (!device_.short_of_registers() || best.wide)
    return *chosen;
  const auto spills = [&](const Entry &each) {
    return pipeline(each, constants)->statistics.spills;
  };
  const auto consider = [&](const Entry &other, std::uint64_t bearable) {
    if (spills(*chosen) > bearable && spills(other) < spills(*chosen) / 2)
      chosen = &other;
  };
  consider(entry(), 0);
  if (emulated_ && shared_bytes(emulated_->kernel, invocations_in(constants)) <= free_shared)
    consider(*emulated_, spills_worth_emulation);
  return *chosen;
}

void Program::fix_arguments(const Entry &entry, std::span<const std::byte> block,
                            Constants &constants) {
  const std::scoped_lock lock(mutex_);
  arguments_[&entry].fix(entry.kernel, block, constants);
}

std::shared_ptr<const Pipeline> Program::pipeline(const Entry &entry, const Constants &constants) {
  const std::scoped_lock lock(mutex_);
  auto &pipelines = pipelines_[&entry];
  if (const auto known = pipelines.find(constants); known != pipelines.end())
    return known->second;

  const abi::Kernel &kernel = entry.kernel;
  const PipelineSource source = tailor(entry, constants, device_);
  if (pipelines.size() == most_pipelines)
    pipelines.erase(pipelines.begin());
  try {
    const Log::Building building(log_, entry.name);
    const auto built = std::make_shared<Pipeline>(device_.context, cache_, source);
    log_.tell_statistics(entry.name, built->statistics.all);
    return pipelines.emplace(constants, built).first->second;
  } catch (const Failure &failure) {
    if (failure.status() != VKCC_ERROR_DRIVER || kernel.private_size < much_private_memory)
      throw;
    fail(failure.status(), failure.what(), "; the likely cause is ", kernel.private_size,
         " bytes of local variables for each invocation: use smaller arrays, or a lower "
         "--max-recursion");
  }
}

} // namespace vkcc::rt
