// The optional features that the runtime knows: their names, and where Vulkan keeps them.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace vkcc::rt {

/// Names as docs/abi.md gives them, and a few that only the runtime uses.
using Features = std::set<std::string, std::less<>>;

/// What a device offers. `version` is the Vulkan version that may be used with it.
Features supported_features(VkPhysicalDevice device, std::uint32_t version);

/// What a device of the program's own was created with.
Features enabled_features(const VkDeviceCreateInfo &info, std::uint32_t version);

/// Whether such a device rejects the device scope, which kernels' atomics and fences use.
bool lacks_device_scope(const VkDeviceCreateInfo &info);

/// Removes the features that a name of VKCC_DISABLE stands for. Refuses an unknown name.
void disable_feature(Features &features, std::string_view name);

/// For a feature's own name, or one of VKCC_DISABLE's, which needs all that it stands for.
bool has_feature(const Features &features, std::string_view name);

/// The compiler option that avoids a feature; empty if there is none.
std::string_view way_around(std::string_view feature);

/// Removes what this driver advertises but cannot do, and returns the reasons, one a line.
std::string remove_quirks(Features &features, const VkPhysicalDeviceProperties &properties);

/// The structures and extensions that enable some features.
class FeatureRequest {
public:
  FeatureRequest(const Features &features, std::uint32_t version);
  FeatureRequest(const FeatureRequest &) = delete;

  void *chain() { return &nodes_.front(); }
  const std::vector<const char *> &extensions() const { return extensions_; }

private:
  /// Has the shape of every Vulkan feature structure.
  struct Node {
    VkStructureType type;
    void *next;
    std::array<VkBool32, sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32)> flags;
  };

  Node &node(VkStructureType type);

  std::list<Node> nodes_;
  std::vector<const char *> extensions_;
};

/// Collects the results of a Vulkan function that is called once to count and once to fill.
template <class T, class Check, class Function, class... Args>
std::vector<T> enumerate(const Check &check, Function function, Args... args) {
  std::uint32_t count = 0;
  check(function(args..., &count, nullptr));
  std::vector<T> items(count);
  if (count != 0)
    check(function(args..., &count, items.data()));
  items.resize(count);
  return items;
}

} // namespace vkcc::rt
