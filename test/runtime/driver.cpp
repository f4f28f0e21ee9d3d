// The linker sends the runtime's calls of each function that has a WRAP line here.
#include "driver.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace vkcc::test {
namespace {

Driver *driver = nullptr;
constexpr const char *portability_subset = "VK_KHR_portability_subset";

template <class Real, class... Args> auto call(Real real, Args... args) { return real(args...); }

VkResult call(PFN_vkCreateInstance real, const VkInstanceCreateInfo *info,
              const VkAllocationCallbacks *allocator, VkInstance *instance) {
  driver->instance_flags = info->flags;
  return real(info, allocator, instance);
}

void call(PFN_vkGetPhysicalDeviceProperties real, VkPhysicalDevice device,
          VkPhysicalDeviceProperties *properties) {
  real(device, properties);
  if (driver->edit_properties)
    driver->edit_properties(*properties);
}

void call(PFN_vkGetPhysicalDeviceQueueFamilyProperties real, VkPhysicalDevice device,
          std::uint32_t *count, VkQueueFamilyProperties *families) {
  if (driver->queue_families.empty())
    return real(device, count, families);
  *count = driver->queue_families.size();
  if (families)
    std::ranges::copy(driver->queue_families, families);
}

VkResult call(PFN_vkEnumerateDeviceExtensionProperties real, VkPhysicalDevice device,
              const char *layer, std::uint32_t *count, VkExtensionProperties *extensions) {
  const VkResult result = real(device, layer, count, extensions);
  if (driver->portability && extensions)
    std::memcpy(extensions[*count].extensionName, portability_subset,
                std::strlen(portability_subset) + 1);
  *count += driver->portability;
  return result;
}

VkResult call(PFN_vkCreateDevice real, VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
              const VkAllocationCallbacks *allocator, VkDevice *device) {
  driver->queue_family = info->pQueueCreateInfos->queueFamilyIndex;
  driver->queue_count = info->pQueueCreateInfos->queueCount;
  if (!driver->queue_families.empty())
    return VK_ERROR_INITIALIZATION_FAILED;
  std::vector names(info->ppEnabledExtensionNames,
                    info->ppEnabledExtensionNames + info->enabledExtensionCount);
  driver->extensions.assign(names.begin(), names.end());
  if (info->pNext)
    std::memcpy(&driver->features,
                static_cast<const char *>(info->pNext) +
                    offsetof(VkPhysicalDeviceFeatures2, features),
                sizeof driver->features);
  std::erase(names, std::string_view(portability_subset));
  VkDeviceCreateInfo plain = *info;
  plain.enabledExtensionCount = names.size();
  plain.ppEnabledExtensionNames = names.data();
  return real(physical, &plain, allocator, device);
}

VkResult call(PFN_vkAllocateMemory real, VkDevice device, const VkMemoryAllocateInfo *info,
              const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
  for (auto *part = static_cast<const VkBaseInStructure *>(info->pNext); part; part = part->pNext)
    driver->dedicated_allocations +=
        part->sType == VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO;
  return real(device, info, allocator, memory);
}

VkResult call(PFN_vkCreateShaderModule real, VkDevice device, const VkShaderModuleCreateInfo *info,
              const VkAllocationCallbacks *allocator, VkShaderModule *shader) {
  std::vector words(info->pCode, info->pCode + info->codeSize / 4);
  if (driver->edit_shader)
    driver->edit_shader(words);
  VkShaderModuleCreateInfo edited = *info;
  edited.pCode = words.data();
  return real(device, &edited, allocator, shader);
}

VkResult call(PFN_vkCreatePipelineCache real, VkDevice device,
              const VkPipelineCacheCreateInfo *info, const VkAllocationCallbacks *allocator,
              VkPipelineCache *cache) {
  driver->last_pipeline_seed.assign(static_cast<const char *>(info->pInitialData),
                                    info->initialDataSize);
  VkPipelineCacheCreateInfo plain = *info;
  if (driver->last_pipeline_seed.ends_with(driver->pipeline_data))
    plain.initialDataSize -= driver->pipeline_data.size();
  return real(device, &plain, allocator, cache);
}

VkResult call(PFN_vkGetPipelineCacheData real, VkDevice device, VkPipelineCache cache,
              std::size_t *size, void *data) {
  real(device, cache, size, nullptr);
  const VkResult result = real(device, cache, size, data);
  if (data)
    std::ranges::copy(driver->pipeline_data, static_cast<char *>(data) + *size);
  *size += driver->pipeline_data.size();
  return result;
}

template <class... Args> void call(PFN_vkCmdPipelineBarrier real, Args... args) {
  if (!driver->drops_barriers)
    real(args...);
}

template <class Real, class... Args> auto intercept(const char *label, Real real, Args... args) {
  if (!driver)
    return real(args...);
  const std::string name = label;
  ++driver->calls[name];
  if constexpr (std::is_void_v<decltype(real(args...))>) {
    driver->live_objects -= name.starts_with("vkDestroy") || name == "vkFreeMemory";
    return call(real, args...);
  } else {
    const VkResult fault = driver->fault ? driver->fault(name) : VK_SUCCESS;
    // A lost device has stopped by the time that a wait says so.
    if (fault != VK_SUCCESS && name.find("Wait") == name.npos)
      return fault;
    const VkResult result = call(real, args...);
    driver->live_objects +=
        result == VK_SUCCESS && (name.starts_with("vkCreate") || name == "vkAllocateMemory");
    return fault != VK_SUCCESS ? fault : result;
  }
}

template <std::size_t Index, class Result, class... Parameters>
std::tuple_element_t<Index, std::tuple<Parameters...>> parameter(Result (*)(Parameters...));
template <class Result, class... Parameters> Result result(Result (*)(Parameters...));

} // namespace

Driver::Driver() { driver = this; }
Driver::~Driver() { driver = nullptr; }

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-identifier-naming)
#define LIST_1(item, name) item(name, 0)
#define LIST_2(item, name) LIST_1(item, name), item(name, 1)
#define LIST_3(item, name) LIST_2(item, name), item(name, 2)
#define LIST_4(item, name) LIST_3(item, name), item(name, 3)
#define LIST_5(item, name) LIST_4(item, name), item(name, 4)
#define LIST_6(item, name) LIST_5(item, name), item(name, 5)
#define LIST_8(item, name) LIST_6(item, name), item(name, 6), item(name, 7)
#define LIST_10(item, name) LIST_8(item, name), item(name, 8), item(name, 9)
#define PARAMETER(name, index) decltype(parameter<index>(name)) argument##index
#define ARGUMENT(name, index) argument##index
#define WRAP(name, count)                                                                          \
  extern "C" decltype(name) __real_##name;                                                         \
  extern "C" decltype(result(name)) __wrap_##name(LIST_##count(PARAMETER, name)) {                 \
    return intercept(#name, __real_##name, LIST_##count(ARGUMENT, name));                          \
  }

WRAP(vkAllocateCommandBuffers, 3)
WRAP(vkAllocateDescriptorSets, 3)
WRAP(vkAllocateMemory, 4)
WRAP(vkBeginCommandBuffer, 2)
WRAP(vkBindBufferMemory, 4)
WRAP(vkCmdDispatch, 4)
WRAP(vkCmdPipelineBarrier, 10)
WRAP(vkCreateBuffer, 4)
WRAP(vkCreateCommandPool, 4)
WRAP(vkCreateComputePipelines, 6)
WRAP(vkCreateDescriptorPool, 4)
WRAP(vkCreateDescriptorSetLayout, 4)
WRAP(vkCreateDevice, 4)
WRAP(vkCreateFence, 4)
WRAP(vkCreateInstance, 3)
WRAP(vkCreatePipelineCache, 4)
WRAP(vkCreatePipelineLayout, 4)
WRAP(vkCreateQueryPool, 4)
WRAP(vkCreateSemaphore, 4)
WRAP(vkCreateShaderModule, 4)
WRAP(vkDestroyBuffer, 3)
WRAP(vkDestroyCommandPool, 3)
WRAP(vkDestroyDescriptorPool, 3)
WRAP(vkDestroyDescriptorSetLayout, 3)
WRAP(vkDestroyDevice, 2)
WRAP(vkDestroyFence, 3)
WRAP(vkDestroyInstance, 2)
WRAP(vkDestroyPipeline, 3)
WRAP(vkDestroyPipelineCache, 3)
WRAP(vkDestroyPipelineLayout, 3)
WRAP(vkDestroyQueryPool, 3)
WRAP(vkDestroySemaphore, 3)
WRAP(vkDestroyShaderModule, 3)
WRAP(vkEndCommandBuffer, 1)
WRAP(vkEnumerateDeviceExtensionProperties, 4)
WRAP(vkEnumerateInstanceExtensionProperties, 3)
WRAP(vkEnumeratePhysicalDevices, 3)
WRAP(vkFreeMemory, 3)
WRAP(vkGetFenceStatus, 2)
WRAP(vkGetPhysicalDeviceProperties, 2)
WRAP(vkGetPhysicalDeviceQueueFamilyProperties, 3)
WRAP(vkGetPipelineCacheData, 4)
WRAP(vkGetQueryPoolResults, 8)
WRAP(vkMapMemory, 6)
WRAP(vkQueueSubmit, 4)
WRAP(vkQueueWaitIdle, 1)
WRAP(vkResetCommandPool, 3)
WRAP(vkResetDescriptorPool, 3)
WRAP(vkResetFences, 3)
WRAP(vkWaitForFences, 5)
// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-identifier-naming)

} // namespace vkcc::test
