#include "exec/device.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

constexpr std::uint64_t most_dropped_bytes = 256 << 20;

} // namespace

Device::Device(std::shared_ptr<Context> context, const Settings &settings)
    : settings_(settings), abilities_{context},
      allocator_(std::make_shared<Allocator>(std::move(context))),
      log_(std::make_shared<Log>(settings)),
      pipeline_cache_(settings.cache_directory, "pipelines") {
  // Pipelines need the bias of addresses, which the first allocation tells.
  allocator_->allocate(Place::device, 1);
  // Probes have a queue of their own: they are not timed, and their failures do not last.
  Settings plain = settings;
  plain.time_kernels = false;
  plain.trace_file.clear();
  plain.timeout = {};
  Queue queue(allocator_, this->context().queues.front(), log_, plain);
  abilities_ = abilities_of(abilities_.context, probe(*allocator_, queue, settings));
  abilities_.measures = settings.statistics;
  if (abilities_.probes.copy_kernels && has("addresses"))
    copy_kernels_ = std::make_shared<CopyKernels>(abilities_.context, pipeline_cache_);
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
  quirks_ = vulkan.quirks;
  if (!abilities_.probes.float_atomics && vulkan.features.contains("buffer-float32-atomic-add"))
    join(quirks_, "float atomics did not pass their probe", "\n");
  for (const std::string &feature : abilities_.features)
    join(feature_list_, feature, ",");
  abilities_.info.features = feature_list_.c_str();
  abilities_.info.quirks = quirks_.c_str();
  abilities_.info.memory_bytes = device_memory_bytes(vulkan);
  abilities_.info.unified_memory = maps_device_memory(vulkan);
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
  auto queue = std::make_shared<Queue>(allocator_, hardware, log_, settings_, copy_kernels_);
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
      loaded.programs.try_emplace(&kernel, kernel, abilities_, pipeline_cache_, *log_);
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

Range Device::tables(Queue &queue, const Module &module, const Variant &variant) {
  std::unique_lock lock(mutex_);
  const Tables known = modules_[module.weak_from_this()].tables[&variant];
  lock.unlock();
  if (const std::shared_ptr<Queue> writer = known.writer.lock())
    queue.follow(*writer, known.written);
  if (known.memory.memory)
    return known.memory;
  const abi::Bytes &contents = variant.reflection.tables;
  const Range memory = allocate(Place::device, contents.size());
  queue.write(memory, contents.data());
  const Tables made{memory, queue.weak_from_this(), queue.ticket()};
  lock.lock();
  modules_[module.weak_from_this()].tables[&variant] = made;
  return memory;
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
