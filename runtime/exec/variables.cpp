#include "exec/variables.hpp"

#include <vkcc/abi.h>

#include <algorithm>

namespace vkcc::rt {
namespace {

/// Narrowing translates the limits in an initial value, so it comes from the variant that runs.
const abi::Variable &describe(const Module &module, const Device &device, const std::string &name) {
  for (const vkcc_kernel &kernel : module.kernels())
    if (const Entry *entry = best_entry(kernel, device.abilities()))
      for (const abi::Parameter &parameter : entry->kernel.parameters)
        if (const std::vector<abi::Variable> &own = entry->variant.reflection.variables;
            parameter.variable != abi::no_variable && own[parameter.variable].name == name)
          return own[parameter.variable];
  for (const Variant &variant : module.variants())
    for (const abi::Variable &variable : variant.reflection.variables)
      if (variable.name == name)
        return variable;
  refuse("the module has no variable '", name, "'");
}

} // namespace

Variable::Variable(const std::shared_ptr<Device> &device, const abi::Variable &info,
                   std::size_t size, std::uint32_t flags) {
  if (info.by_value) {
    bytes_ = info.initial;
    bytes_.resize(size);
    return;
  }
  buffer_ = std::make_shared<Buffer>(device, VKCC_TYPE_BYTES, 1, size, flags);
  if (info.initial.empty())
    return;
  // Its first use may be on any queue.
  buffer_->write(*device->default_queue(), 0, info.initial);
  device->default_queue()->wait();
}

std::vector<std::byte> Variable::copy() {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

void Variable::write(Queue &queue, std::size_t offset, std::span<const std::byte> data) {
  if (buffer_)
    return buffer_->write(queue, offset, data);
  const std::scoped_lock lock(mutex_);
  std::ranges::copy(data, bytes_.data() + offset);
}

void Variable::read(Queue &queue, std::size_t offset, std::span<std::byte> data) {
  if (buffer_)
    return buffer_->read(queue, offset, data);
  queue.wait();
  std::copy_n(copy().data() + offset, data.size(), data.data());
}

std::shared_ptr<Variable> Variables::get(const Module &module, const std::string &name,
                                         std::uint32_t flags) {
  const std::scoped_lock lock(mutex_);
  if (!modules_.contains(module.weak_from_this()))
    std::erase_if(modules_, [](const auto &old) { return old.first.expired(); });
  std::shared_ptr<Variable> &variable = modules_[module.weak_from_this()][name];
  if (!variable)
    variable = std::make_shared<Variable>(device_, describe(module, *device_, name),
                                          module.find_variable(name).type->info.size, flags);
  return variable;
}

void Variables::set(const Module &module, const std::string &name, std::shared_ptr<Buffer> buffer) {
  if (describe(module, *device_, name).by_value)
    refuse("kernels get a copy of constant '", name, "', so it has no buffer");
  const std::scoped_lock lock(mutex_);
  modules_[module.weak_from_this()][name] = std::make_shared<Variable>(std::move(buffer));
}

std::shared_ptr<Buffer> Variables::heap() {
  const std::scoped_lock lock(mutex_);
  if (heap_)
    return heap_;
  constexpr std::uint64_t bits_in_unit = 8 * VKCC_HEAP_UNIT;
  const std::uint32_t units = round_up(heap_bytes_ / VKCC_HEAP_UNIT + 1, bits_in_unit);
  const auto made = std::make_shared<Buffer>(device_, VKCC_TYPE_BYTES, VKCC_HEAP_UNIT,
                                             1 + units / bits_in_unit + units, 0);
  made->write(*device_->default_queue(), VKCC_HEAP_UNITS * sizeof units,
              std::as_bytes(std::span(&units, 1)));
  device_->default_queue()->wait();
  // The host may pass a kernel what another has allocated.
  if (device_->has("addresses"))
    made->address(0);
  return heap_ = made;
}

void Variables::set_heap_bytes(std::uint64_t bytes) {
  constexpr std::uint64_t most = 16ULL << 30;
  const std::scoped_lock lock(mutex_);
  if (heap_ && bytes != heap_bytes_)
    refuse("the heap's size is fixed once a kernel that allocates has been launched");
  if (bytes > most)
    fail(VKCC_ERROR_LIMIT, "a heap of ", bytes, " bytes passes the limit of 16 GiB");
  heap_bytes_ = bytes;
}

} // namespace vkcc::rt
