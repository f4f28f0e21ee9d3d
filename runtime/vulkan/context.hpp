// A VkDevice, our own or the program's, and what it can do.
#pragma once

#include "support/error.hpp"
#include "support/settings.hpp"
#include "vulkan/matrix_shapes.hpp"

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

namespace vkcc::rt {

/// Destroys a child of a VkDevice. Its holder must keep the Context alive.
template <class Handle, auto Destroy> class Owned {
public:
  Owned() = default;
  Owned(const Owned &) = delete;
  Owned &operator=(const Owned &) = delete;
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE)
      Destroy(device_, handle_, nullptr);
  }

  /// Calls a vkCreate function, whose last two parameters are the allocator and the result.
  template <class Create, class... Args>
  VkResult try_create(Create function, VkDevice device, Args... args) {
    Handle made = VK_NULL_HANDLE;
    const VkResult result = function(device, args..., nullptr, &made);
    if (result >= VK_SUCCESS) {
      device_ = device;
      handle_ = made;
    }
    return result;
  }
  template <class... Args> void create(std::string_view doing, Args... args) {
    check(try_create(args...), doing);
  }

  operator Handle() const { return handle_; }
  const Handle *address() const { return &handle_; }

private:
  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
};

/// Several of our queues can share one of Vulkan's.
struct HardwareQueue {
  VkQueue handle = VK_NULL_HANDLE;
  std::mutex mutex;
};

class ImageTable;

class Context {
public:
  /// Creates the device that the settings choose.
  explicit Context(const Settings &settings);
  Context(const Settings &settings, const vkcc_vulkan_device &adopted,
          const VkDeviceCreateInfo &created_with);

  static std::uint32_t count_devices();

  const VkPhysicalDeviceLimits &limits() const { return properties.limits; }
  bool owns_device() const { return owned_device_ != nullptr; }

  vkcc_vulkan_device vulkan{};
  std::deque<HardwareQueue> queues;
  std::uint32_t index = 0;
  std::uint32_t version = 0; ///< that both the instance and the device have
  Features features;
  std::vector<MatrixShape> matrices;
  std::string quirks;
  VkDriverId driver_id = VK_DRIVER_ID_MAX_ENUM;
  std::string driver;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VkPhysicalDeviceSubgroupProperties subgroups{};
  VkPhysicalDeviceSubgroupSizeControlProperties size_control{};
  VkPhysicalDeviceFloatControlsProperties float_controls{};
  VkPhysicalDeviceIDProperties identity{};
  /// The indices of the devices of this one's kind.
  std::vector<std::uint32_t> peers;
  std::uint32_t compute_units = 0;
  std::uint64_t import_alignment = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint32_t timestamp_bits = 0;
  std::atomic<bool> lost = false;
  /// The program has the Vulkan handles, and may submit work of its own.
  std::atomic<bool> shared = false;
  /// AMD's and Intel's addresses lie where the host can have no memory. Programs see them without
  /// these bits, and kernels put the bits back. The first allocation decides.
  mutable std::uint64_t address_bias = 0;
  mutable std::once_flag address_bias_known;
  /// See ImageTable::of.
  std::weak_ptr<ImageTable> image_table;
  std::mutex image_table_mutex;

private:
  void settle_features(const Settings &settings);
  void read_properties();
  void create_device(std::size_t most_queues);

  std::shared_ptr<VkInstance_T> owned_instance_;
  std::shared_ptr<VkDevice_T> owned_device_;
};

} // namespace vkcc::rt
