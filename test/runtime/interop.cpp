// Sharing a device and buffers with the program's own Vulkan code.
#include "driver.hpp"
#include "support.hpp"

#include <vkcc/vulkan.h>

namespace vkcc::test {
namespace {

void require(VkResult result) {
  if (result != VK_SUCCESS)
    throw std::runtime_error("VkResult " + std::to_string(result));
}

/// Fills `buffer` as a program would, with its own commands.
void fill_outside(const vkcc_vulkan_device &vulkan, const vkcc_vulkan_buffer &buffer,
                  std::uint32_t word) {
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = vulkan.queue_family};
  VkCommandPool pool{};
  require(vkCreateCommandPool(vulkan.device, &pool_info, nullptr, &pool));
  const VkCommandBufferAllocateInfo allocation{.sType =
                                                   VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool,
                                               .commandBufferCount = 1};
  VkCommandBuffer commands{};
  require(vkAllocateCommandBuffers(vulkan.device, &allocation, &commands));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require(vkBeginCommandBuffer(commands, &begin));
  vkCmdFillBuffer(commands, buffer.buffer, buffer.offset, buffer.size, word);
  require(vkEndCommandBuffer(commands));
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands};
  require(vkQueueSubmit(vulkan.queue, 1, &submit, VK_NULL_HANDLE));
  require(vkQueueWaitIdle(vulkan.queue));
  vkDestroyCommandPool(vulkan.device, pool, nullptr);
}

TEST(Interop, HandsOutItsDeviceAndBuffers) {
  const Device device;
  const Buffer<unsigned> neighbour(device, {1});
  const Buffer<unsigned> number(device, 2);
  vkcc_vulkan_device vulkan{};
  vkcc_vulkan_buffer buffer{};
  check(vkcc_device_get_vulkan(device.handle(), &vulkan));
  check(vkcc_buffer_get_vulkan(number.handle(), &buffer));
  fill_outside(vulkan, buffer, 4);
  load("basic").kernel("append")(device, groups(1), number, 2);
  EXPECT_THAT(number.read(), ElementsAre(42, 4));
  EXPECT_THAT(neighbour.read(), ElementsAre(1));
}

TEST(Interop, RefusesAMemoryModelWithoutTheDeviceScope) {
  const Device lender;
  vkcc_vulkan_device vulkan{};
  check(vkcc_device_get_vulkan(lender.handle(), &vulkan));
  const auto adopt = [&](const void *features) {
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = features};
    Device(detail::result_of<vkcc_device *>(vkcc_device_adopt, &vulkan, &info, nullptr));
  };
  const VkPhysicalDeviceVulkan12Features core{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .vulkanMemoryModel = VK_TRUE};
  EXPECT_FAILURE(UNSUPPORTED, "vulkanMemoryModelDeviceScope", adopt(&core));
  VkPhysicalDeviceVulkanMemoryModelFeatures own{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
      .vulkanMemoryModel = VK_TRUE};
  EXPECT_FAILURE(UNSUPPORTED, "vulkanMemoryModelDeviceScope", adopt(&own));
  own.vulkanMemoryModelDeviceScope = VK_TRUE;
  EXPECT_NO_THROW(adopt(&own));
}

TEST(Interop, AdoptsADeviceAndABuffer) {
  const Driver driver;
  const Device lends_its_instance;
  const int lent = driver.live_objects;
  vkcc_vulkan_device vulkan{};
  check(vkcc_device_get_vulkan(lends_its_instance.handle(), &vulkan));
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = vulkan.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo plain{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
  require(vkCreateDevice(vulkan.physical_device, &plain, nullptr, &vulkan.device));
  vkGetDeviceQueue(vulkan.device, vulkan.queue_family, 0, &vulkan.queue);

  const VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = 64,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  vkcc_vulkan_buffer own{.offset = 20, .size = 8};
  require(vkCreateBuffer(vulkan.device, &buffer, nullptr, &own.buffer));
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(vulkan.device, own.buffer, &needs);
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                        std::uint32_t(std::countr_zero(needs.memoryTypeBits))};
  VkDeviceMemory memory{};
  require(vkAllocateMemory(vulkan.device, &allocation, nullptr, &memory));
  require(vkBindBufferMemory(vulkan.device, own.buffer, memory, 0));
  fill_outside(vulkan, own, 7);
  {
    const Device device(
        detail::result_of<vkcc_device *>(vkcc_device_adopt, &vulkan, &plain, nullptr));
    EXPECT_FALSE(device.has("addresses") || device.has("float64"));
    const Buffer<unsigned> number(
        detail::result_of<vkcc_buffer *>(vkcc_buffer_adopt, device.handle(), &own));
    load("basic").kernel("append")(device, groups(1), number.view(1), 5);
    EXPECT_THAT(number.read(), ElementsAre(7, 75));
  }
  EXPECT_EQ(driver.live_objects, lent + 3);
  vkDestroyBuffer(vulkan.device, own.buffer, nullptr);
  vkFreeMemory(vulkan.device, memory, nullptr);
  vkDestroyDevice(vulkan.device, nullptr);
}

} // namespace
} // namespace vkcc::test
