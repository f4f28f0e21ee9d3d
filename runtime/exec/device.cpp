#include "exec/device.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

constexpr std::uint64_t most_dropped_bytes = 256 << 20;

} // namespace

Device::Device(std::shared_ptr<Context> context, const Settings &settings)
    : settings_(settings), abilities_{context, context->features},
      allocator_(std::make_shared<Allocator>(std::move(context))),
      log_(std::make_shared<Log>(settings)),
      pipeline_cache_(settings.cache_directory, "pipelines") {
  // Probes have a queue of their own: they are not timed, and their failures do not last.
  Settings plain = settings;
  plain.time_kernels = false;
  plain.timeout = {};
  Queue queue(allocator_, this->context().queues.front(), log_, plain);
  abilities_.probes = probe(*allocator_, queue, settings);
  abilities_.faults = DriverFaults(this->context(), abilities_.probes);
  describe();
  default_queue_ = add_queue();
}

Device::~Device() {
  default_queue_.reset();
  if (settings_.print_times)
    log_->print_times();
}

void Device::describe() {
  const Context &vulkan = context();
  const VkPhysicalDeviceLimits &limits = vulkan.limits();
  const Probes &probes = abilities_.probes;
  Features &features = abilities_.features;
  quirks_ = vulkan.quirks;
  if (!probes.float_atomics) {
    disable_feature(features, "float-atomics");
    if (features != vulkan.features)
      join(quirks_, "float atomics did not pass their probe", "\n");
  }
  if (!probes.keeps_denormals)
    features.erase("denormals");
  if (!probes.warps)
    features.erase("warps");
  // A workgroup that has started goes on while others wait for it. Vulkan does not promise that,
  // but CUDA's libraries rely on it, and a CPU driver's threads are the operating system's.
  constexpr std::uint32_t nvidia = 0x10de;
  if (probes.loops_capped || (vulkan.properties.vendorID != nvidia &&
                              vulkan.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU))
    features.erase("forward-progress");
  if (vulkan.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
    features.erase("host-atomics");
  for (const std::string &feature : features)
    join(feature_list_, feature, ",");

  abilities_.info = {
      .name = vulkan.properties.deviceName,
      .driver = vulkan.driver.c_str(),
      .features = feature_list_.c_str(),
      .quirks = quirks_.c_str(),
      .kind = static_cast<vkcc_device_kind>(vulkan.properties.deviceType),
      .index = vulkan.index,
      .api_version = vulkan.properties.apiVersion,
      .max_workgroup_size =
          std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]),
      .max_groups = {limits.maxComputeWorkGroupCount[0], limits.maxComputeWorkGroupCount[1],
                     limits.maxComputeWorkGroupCount[2]},
      .max_shared_bytes = limits.maxComputeSharedMemorySize,
      .max_bindings = std::min({limits.maxPerStageDescriptorStorageBuffers,
                                limits.maxDescriptorSetStorageBuffers, most_bindings}),
      .max_buffer_bytes = vulkan.max_buffer_bytes,
      .max_binding_bytes = std::min<std::uint64_t>(limits.maxStorageBufferRange, INT32_MAX),
      .memory_bytes = device_memory_bytes(vulkan),
      .unified_memory = maps_device_memory(vulkan),
      .timestamps = vulkan.timestamp_bits != 0,
      .reported_subgroup_size = vulkan.subgroups.subgroupSize,
      .subgroup_size = probes.subgroup_size,
      .fused_fma32 = probes.fused_fma32 != 0,
      .fused_fma64 = probes.fused_fma64 != 0,
      .exact_rounding = probes.exact_rounding != 0,
      .precise_exp2 = probes.precise_exp2 != 0,
      .float_atomics = probes.float_atomics != 0,
      .loops_capped = probes.loops_capped != 0,
      .exact_conversion = probes.exact_conversion != 0,
      .rounds_to_nearest = probes.rounds_to_nearest != 0,
      .compute_units = vulkan.compute_units,
      .uuid = vulkan.identity.deviceUUID,
      .peers = vulkan.peers.data(),
      .peer_count = static_cast<std::uint32_t>(vulkan.peers.size())};
}

bool Device::has(std::string_view feature) const {
  if (feature == "fma")
    return info().fused_fma32 != 0;
  if (feature == "rounding")
    return info().exact_rounding != 0;
  return has_feature(abilities_.features, feature);
}

std::shared_ptr<Queue> Device::add_queue() {
  const std::scoped_lock lock(mutex_);
  HardwareQueue &hardware = context().queues[queues_made_++ % context().queues.size()];
  auto queue = std::make_shared<Queue>(allocator_, hardware, log_, settings_);
  std::erase_if(queues_, [](const auto &old) { return old.expired(); });
  queues_.push_back(queue);
  return queue;
}

std::vector<std::shared_ptr<Queue>> Device::queues() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Queue>> all;
  for (const auto &queue : queues_)
    if (auto alive = queue.lock())
      all.push_back(std::move(alive));
  return all;
}

void Device::wait() {
  for (const auto &queue : queues())
    queue->wait();
}

Range Device::allocate(Place place, std::uint64_t size) {
  if (allocator_->dropped_bytes() > most_dropped_bytes)
    wait();
  try {
    return allocator_->allocate(place, size);
  } catch (const Failure &failure) {
    if (failure.status() != VKCC_ERROR_OUT_OF_MEMORY || allocator_->dropped_bytes() == 0)
      throw;
  }
  wait();
  return allocator_->allocate(place, size);
}

Program &Device::program(const vkcc_kernel &kernel) {
  const std::scoped_lock lock(mutex_);
  const std::weak_ptr<const Module> module = kernel.module->weak_from_this();
  if (!modules_.contains(module))
    std::erase_if(modules_, [](const auto &old) { return old.first.expired(); });
  Loaded &loaded = modules_[module];
  const auto [found, added] =
      loaded.programs.try_emplace(&kernel, kernel, abilities_, pipeline_cache_);
  if (added) {
    const Entry &entry = found->second.entry();
    log_->send(VKCC_MESSAGE_NOTE, text("kernel '", kernel.name, "' runs on ", info().name,
                                       " as variant ", entry.info.variant, ": ", entry.info.mode));
    if (entry.kernel.narrowed_float64 && !loaded.warned) {
      loaded.warned = true;
      log_->send(VKCC_MESSAGE_WARNING,
                 text("kernel '", kernel.name,
                      "' runs with float64 narrowed to float32; --float64=emulate keeps the "
                      "precision on any device"));
    }
  }
  return found->second;
}

std::uint64_t Device::add_address(const std::shared_ptr<Buffer> &buffer, const Range &memory,
                                  const LayoutRef &layout, Place place) {
  const std::scoped_lock lock(mutex_);
  std::uint64_t address = memory.memory->address + memory.offset;
  if (memory.memory->address == 0 && place == Place::unified) {
    address = reinterpret_cast<std::uintptr_t>(memory.mapped());
  } else if (memory.memory->address == 0) {
    address = next_made_up_address_;
    next_made_up_address_ += round_up(memory.size + 1, allocator_->alignment());
  }
  addresses_.insert_or_assign(address, Addressed{buffer, memory.size, layout});
  large_addresses_ += memory.size > largest_small_buffer;
  return address;
}

void Device::remove_address(std::uint64_t address) {
  const std::scoped_lock lock(mutex_);
  if (const auto removed = addresses_.extract(address))
    large_addresses_ -= removed.mapped().size > largest_small_buffer;
}

std::pair<std::shared_ptr<Buffer>, std::uint64_t> Device::find_address(std::uint64_t address) {
  const std::scoped_lock lock(mutex_);
  const auto after = addresses_.upper_bound(address);
  if (after == addresses_.begin())
    return {};
  const auto &[start, addressed] = *std::prev(after);
  if (address - start > addressed.size)
    return {};
  return {addressed.buffer.lock(), address - start};
}

bool Device::addresses_lack(const LayoutRef &layout) {
  const std::scoped_lock lock(mutex_);
  return !addresses_.empty() && std::ranges::none_of(addresses_, [&](const auto &entry) {
    return same(entry.second.layout, layout);
  });
}

} // namespace vkcc::rt
