// Runs saxpy with nothing of vkcc's but docs/abi.md: plain-vulkan saxpy.spv
// The module is built with --profile=baseline, so it needs no feature and uses descriptors.
#include <nlohmann/json.hpp>
#include <vulkan/vulkan.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace {

using Words = std::vector<std::uint32_t>;

void check(VkResult result) {
  if (result < VK_SUCCESS)
    throw std::runtime_error("VkResult " + std::to_string(result));
}

/// Calls a vkCreate function.
template <class Handle, class Function, class... Args>
Handle create(Function function, Args... args) {
  Handle handle{};
  check(function(args..., nullptr, &handle));
  return handle;
}

nlohmann::json read_reflection(const Words &words) {
  constexpr std::uint32_t op_string = 7;
  constexpr std::string_view prefix = "vkcc.reflection:";
  std::string text;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16) {
    if ((words[at] & 0xffff) != op_string)
      continue;
    const std::string_view string = reinterpret_cast<const char *>(&words[at + 2]);
    if (string.starts_with(prefix))
      text += string.substr(prefix.size());
  }
  return nlohmann::json::parse(text);
}

struct Gpu {
  VkInstance instance{};
  VkPhysicalDevice physical{};
  std::uint32_t family = 0;
  VkDevice device{};

  Gpu() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application};
    instance = create<VkInstance>(vkCreateInstance, &instance_info);
    std::uint32_t count = 0;
    check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
    std::vector<VkPhysicalDevice> all(count);
    check(vkEnumeratePhysicalDevices(instance, &count, all.data()));
    physical = all.at(0);

    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    while (!(families.at(family).queueFlags & VK_QUEUE_COMPUTE_BIT))
      ++family;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
    device = create<VkDevice>(vkCreateDevice, physical, &info);
  }
  ~Gpu() {
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
  }

  /// Runs the commands that `record` records, and waits for them.
  template <class Record> void run(const Record &record) const {
    const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                            family};
    auto *pool = create<VkCommandPool>(vkCreateCommandPool, device, &pool_info);
    const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(device, &allocation, &commands));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
    record(commands);
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                  VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands));
    VkQueue queue{};
    vkGetDeviceQueue(device, family, 0, &queue);
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(device, pool, nullptr);
  }
};

/// Floats that both the host and the device can reach.
struct SharedBuffer {
  VkDevice device;
  VkBuffer buffer{};
  VkDeviceMemory memory{};
  float *values = nullptr;

  SharedBuffer(const Gpu &gpu, const std::vector<float> &initial) : device(gpu.device) {
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0,
                                  initial.size() * sizeof(float),
                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    buffer = create<VkBuffer>(vkCreateBuffer, device, &info);
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkPhysicalDeviceMemoryProperties kinds{};
    vkGetPhysicalDeviceMemoryProperties(gpu.physical, &kinds);
    std::uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(kinds.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
      ++type;
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr,
                                          needs.size, type};
    memory = create<VkDeviceMemory>(vkAllocateMemory, device, &allocation);
    check(vkBindBufferMemory(device, buffer, memory, 0));
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void **>(&values)));
    std::ranges::copy(initial, values);
  }
  ~SharedBuffer() {
    vkDestroyBuffer(device, buffer, nullptr);
    vkFreeMemory(device, memory, nullptr);
  }
};

/// One workgroup of `invocations`, with a buffer for each of the kernel's pointers.
void dispatch(const Gpu &gpu, const Words &words, const nlohmann::json &kernel,
              std::uint32_t invocations, const std::array<char, 128> &push,
              const std::vector<VkBuffer> &buffers) {
  VkDevice device = gpu.device;
  const auto count = static_cast<std::uint32_t>(buffers.size());
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const nlohmann::json &pointer : kernel["pointers"])
    bindings.push_back(
        {pointer["binding"], VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT});
  const VkDescriptorSetLayoutCreateInfo set_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count, bindings.data()};
  auto *set_layout = create<VkDescriptorSetLayout>(vkCreateDescriptorSetLayout, device, &set_info);
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  const VkPipelineLayoutCreateInfo layout_info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &range};
  auto *layout = create<VkPipelineLayout>(vkCreatePipelineLayout, device, &layout_info);

  // Specialization constant 0 is the workgroup's width.
  const VkSpecializationMapEntry width{0, 0, sizeof invocations};
  const VkSpecializationInfo constants{1, &width, sizeof invocations, &invocations};
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      words.size() * 4, words.data()};
  auto *shader = create<VkShaderModule>(vkCreateShaderModule, device, &code);
  const std::string name = kernel["name"];
  const VkComputePipelineCreateInfo pipeline_info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                VK_SHADER_STAGE_COMPUTE_BIT, shader, name.c_str(), &constants},
      .layout = layout};
  auto *pipeline =
      create<VkPipeline>(vkCreateComputePipelines, device, nullptr, 1U, &pipeline_info);

  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count};
  const VkDescriptorPoolCreateInfo pool_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
  auto *pool = create<VkDescriptorPool>(vkCreateDescriptorPool, device, &pool_info);
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               nullptr, pool, 1, &set_layout};
  VkDescriptorSet set{};
  check(vkAllocateDescriptorSets(device, &allocation, &set));
  for (std::uint32_t i = 0; i < count; ++i) {
    const VkDescriptorBufferInfo whole{buffers[i], 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set,   bindings[i].binding, 0, 1,
        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &whole};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }

  gpu.run([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0,
                            nullptr);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push.size(), push.data());
    vkCmdDispatch(commands, 1, 1, 1);
  });
  vkDestroyDescriptorPool(device, pool, nullptr);
  vkDestroyPipeline(device, pipeline, nullptr);
  vkDestroyShaderModule(device, shader, nullptr);
  vkDestroyPipelineLayout(device, layout, nullptr);
  vkDestroyDescriptorSetLayout(device, set_layout, nullptr);
}

} // namespace

int main(int argc, char **argv) try {
  const char *path = argc > 1 ? argv[1] : "saxpy.spv";
  Words words(std::filesystem::file_size(path) / 4);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char *>(words.data()), words.size() * 4);
  const nlohmann::json reflection = read_reflection(words);
  const nlohmann::json &kernel = reflection.at("kernels").at(0);
  if (reflection["abi"] != 1 || reflection["mode"]["pointers"] != "descriptor" ||
      kernel["reports"] != false)
    throw std::runtime_error("this program loads only saxpy, built with --profile=baseline");

  // The arguments start at byte 32. A pointer is an offset in its buffer, and that buffer's number.
  std::array<char, 128> push{};
  const auto set = [&](int parameter, const auto &value) {
    std::memcpy(&push[32 + kernel["parameters"][parameter]["offset"].get<int>()], &value,
                sizeof value);
  };
  set(0, 2.0F);
  set(1, std::array{0U, 1U});
  set(2, std::array{0U, 2U});
  set(3, 4U);

  const Gpu gpu;
  const SharedBuffer x(gpu, {1, 2, 3, 4});
  const SharedBuffer y(gpu, {10, 20, 30, 40});
  dispatch(gpu, words, kernel, 32, push, {x.buffer, y.buffer});
  std::cout << "y = " << y.values[0] << ' ' << y.values[1] << ' ' << y.values[2] << ' '
            << y.values[3] << '\n';
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
