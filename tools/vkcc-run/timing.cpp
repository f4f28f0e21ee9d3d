#include "timing.hpp"

#include <algorithm>
#include <map>

namespace vkcc::run {
namespace {

struct Snapshot {
  Snapshot(const Device &device, const Module &module, std::span<const Argument> arguments) {
    for (const Argument &argument : arguments)
      if (argument.buffer())
        buffers[argument.buffer()] = argument.buffer()->read();
    for (std::size_t i = 0; const auto *each = vkcc_module_get_variable(module.handle(), i); ++i)
      if (!each->constant && !each->read_only)
        variables[each->name] = module.read<std::vector<std::byte>>(device, each->name);
  }

  void restore(const Device &device, const Module &module) const {
    for (const auto &[buffer, bytes] : buffers)
      buffer->write(bytes);
    for (const auto &[name, bytes] : variables)
      module.write(device, name, bytes);
  }

  std::map<SharedBuffer, std::vector<std::byte>> buffers;
  std::map<std::string, std::vector<std::byte>> variables;
};

double seconds_so_far(const Device &device) {
  const std::vector<vkcc_kernel_time> times = device.times();
  return times.empty() ? 0 : times[0].seconds;
}

} // namespace

std::string time_launches(const Device &device, const Module &module,
                          std::span<const Argument> arguments, unsigned count,
                          const std::function<void(bool)> &launch) {
  const Snapshot start(device, module, arguments);
  launch(false);
  std::vector<double> times;
  while (times.size() < count) {
    start.restore(device, module);
    const double before = seconds_so_far(device);
    launch(times.size() + 1 == count);
    times.push_back((seconds_so_far(device) - before) * 1e3);
  }
  std::ranges::sort(times);
  return fmt::format("time: {:.3f} ms, the median of {} from {:.3f} to {:.3f}\n", times[count / 2],
                     count, times.front(), times.back());
}

} // namespace vkcc::run
