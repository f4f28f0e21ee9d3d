/* Sharing a device and buffers between librt-vk and a program's own Vulkan code. */
#ifndef VKCC_VULKAN_H
#define VKCC_VULKAN_H

#include "runtime.h"

#include <vulkan/vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vkcc_vulkan_device {
  VkInstance instance;
  uint32_t api_version; /* that the instance was created for; at least 1.1 */
  VkPhysicalDevice physical_device;
  VkDevice device;
  uint32_t queue_family; /* with compute support */
  VkQueue queue;         /* not to be used while a call of the runtime is running on this device */
} vkcc_vulkan_device;

typedef struct vkcc_vulkan_buffer {
  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceSize size;
} vkcc_vulkan_buffer;

/* Runs on the program's device, with the features and extensions that `created_with` enabled. The
 * program destroys it, after every handle that came from it. */
VKCC_API vkcc_status vkcc_device_adopt(const vkcc_vulkan_device *vulkan,
                                       const VkDeviceCreateInfo *created_with,
                                       const vkcc_device_options *options, vkcc_device **device);
/* With the VkQueue of the default queue. Unless the device was adopted, it may lack graphics. */
VKCC_API vkcc_status vkcc_device_get_vulkan(const vkcc_device *device, vkcc_vulkan_device *vulkan);

/* A raw buffer over the program's own, which must outlive the work that uses it. It needs storage
 * and transfer usage, and device-address usage if the device has addresses. */
VKCC_API vkcc_status vkcc_buffer_adopt(vkcc_device *device, const vkcc_vulkan_buffer *vulkan,
                                       vkcc_buffer **buffer);
/* Fixes the buffer's stored layout for good. */
VKCC_API vkcc_status vkcc_buffer_get_vulkan(vkcc_buffer *buffer, vkcc_vulkan_buffer *vulkan);

#ifdef __cplusplus
}
#endif

#endif
