#include "runner.hpp"

#include <vkcc/runtime.hpp>

namespace bench {
namespace {

/// Opening one takes long on some drivers.
vkcc::Device &the_device() {
  static auto *const device = new vkcc::Device;
  return *device;
}

class VulkanRunner final : public Runner {
public:
  VulkanRunner(const Problem &problem, const std::string &module, const std::string &kernel)
      : problem_(problem), module_(vkcc::Module::load({module})), kernel_(module_.kernel(kernel)),
        grid_(vkcc::groups(problem.groups.x, problem.groups.y, problem.groups.z)) {
    grid_.workgroup(problem.workgroup.x, problem.workgroup.y, problem.workgroup.z);
    grid_.shared(problem.shared_bytes);
    for (const auto &[buffer, name] : problem.variables)
      module_.write(device_, name, problem.buffers[buffer]);
    for (const Bytes &bytes : problem.buffers)
      buffers_.emplace_back(device_, bytes);
    for (const auto &[buffer, value] : problem.arguments)
      arguments_.push_back(buffer < 0 ? vkcc::Arg::bytes(value.data(), value.size()).get()
                                      : vkcc::Arg(buffers_[buffer]).get());
  }

  std::vector<double> launch(int count) override {
    std::vector<vkcc::Event> events = {device_.event()};
    for (int i = 0; i < count; ++i) {
      kernel_.launch(device_, grid_, arguments_);
      events.push_back(device_.event());
    }
    device_.wait();
    std::vector<double> seconds(count);
    for (int i = 0; i < count; ++i)
      seconds[i] = events[i + 1].seconds_since(events[i]);
    return seconds;
  }

  Bytes read(int buffer) override {
    return problem_.variables.contains(buffer)
               ? module_.read<Bytes>(device_, problem_.variables.at(buffer))
               : buffers_[buffer].read();
  }

private:
  const Problem &problem_;
  const vkcc::Device &device_ = the_device();
  vkcc::Module module_;
  vkcc::Kernel kernel_;
  vkcc::Grid grid_;
  std::vector<vkcc::Buffer<std::byte>> buffers_;
  std::vector<vkcc_arg> arguments_;
};

} // namespace

std::string vulkan_device_name() {
  const vkcc::Device &device = the_device();
  return std::string(device.info().name) + ", " + device.info().driver;
}

std::unique_ptr<Runner> vulkan_runner(const Problem &problem, const std::string &module,
                                      const std::string &kernel) {
  return std::make_unique<VulkanRunner>(problem, module, kernel);
}

} // namespace bench
