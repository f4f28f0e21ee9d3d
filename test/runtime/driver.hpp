// Stands between the runtime and the Vulkan loader, to watch its calls and to change their results.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace vkcc::test {

/// In force while it lives, for a test with one thread. Create it before the device.
class Driver {
public:
  Driver();
  Driver(const Driver &) = delete;
  ~Driver();

  /// A result other than VK_SUCCESS replaces that of the named call.
  std::function<VkResult(const std::string &)> fault;
  std::function<void(VkPhysicalDeviceProperties &)> edit_properties;
  std::function<void(std::span<std::uint32_t>)> edit_shader;
  /// If there are any, they replace the device's, and it cannot be opened.
  std::vector<VkQueueFamilyProperties> queue_families;
  /// Offers VK_KHR_portability_subset.
  bool portability = false;
  bool drops_barriers = false;
  /// Appended to what the driver keeps of a pipeline.
  std::string pipeline_data;

  std::map<std::string, int> calls;
  int live_objects = 0;
  int dedicated_allocations = 0;
  std::uint32_t queue_family = UINT32_MAX;
  std::uint32_t queue_count = 0;
  VkInstanceCreateFlags instance_flags = 0;
  std::vector<std::string> extensions;
  VkPhysicalDeviceFeatures features{};
  std::string last_pipeline_seed;
};

} // namespace vkcc::test
