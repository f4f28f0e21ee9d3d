// The Vulkan loader ignores a layer that is not installed, and the layer ignores settings that it
// does not know. Either would let every device test pass unchecked.
#include <gtest/gtest.h>
#include <vulkan/vulkan.h>

#include <csignal>
#include <cstdint>
#include <cstdio>

namespace {

void query_with_wrong_structure_type() {
  VkApplicationInfo application{};
  application.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO;
  application.apiVersion = VK_API_VERSION_1_1;
  VkInstanceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  info.pApplicationInfo = &application;
  VkInstance instance{};
  ASSERT_EQ(vkCreateInstance(&info, nullptr, &instance), VK_SUCCESS);

  std::uint32_t count = 1;
  VkPhysicalDevice device{};
  ASSERT_GE(vkEnumeratePhysicalDevices(instance, &count, &device), VK_SUCCESS);
  VkPhysicalDeviceProperties2 properties{};
  std::fputs("the valid calls passed", stderr);
  vkGetPhysicalDeviceProperties2(device, &properties);
}

TEST(ValidationLayer, AMessageEndsTheProcess) {
  EXPECT_EXIT(query_with_wrong_structure_type(), testing::KilledBySignal(SIGTRAP),
              "valid calls passed");
}

} // namespace
