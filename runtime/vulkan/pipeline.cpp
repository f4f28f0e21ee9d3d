#include "vulkan/pipeline.hpp"

#include <vkcc/abi.h>

namespace vkcc::rt {
namespace {

constexpr std::string_view doing = "building a pipeline";

template <class Items> std::string_view raw_text(const Items &items) {
  return {reinterpret_cast<const char *>(std::data(items)), std::span(items).size_bytes()};
}

/// Empty if the driver has nothing to keep.
std::string cache_data(VkDevice device, VkPipelineCache cache) {
  std::size_t size = 0;
  if (vkGetPipelineCacheData(device, cache, &size, nullptr) != VK_SUCCESS ||
      size <= sizeof(VkPipelineCacheHeaderVersionOne))
    return "";
  std::string data(size, '\0');
  if (vkGetPipelineCacheData(device, cache, &size, data.data()) != VK_SUCCESS)
    return "";
  data.resize(size);
  return data;
}

} // namespace

Pipeline::Pipeline(std::shared_ptr<Context> context, const DiskCache &cache,
                   const PipelineSource &source)
    : context_(std::move(context)), name(source.name),
      images(source.samples ? ImageTable::of(context_) : nullptr) {
  VkDevice device = context_->vulkan.device;
  create_layout(source.bindings);

  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = source.words.size() * 4,
                                      .pCode = source.words.data()};
  Owned<VkShaderModule, vkDestroyShaderModule> shader;
  shader.create(doing, vkCreateShaderModule, device, &code);

  const VkPhysicalDeviceProperties &properties = context_->properties;
  const std::string key =
      text(properties.deviceName, properties.driverVersion, raw_text(properties.pipelineCacheUUID),
           raw_text(source.constants), hash(raw_text(source.words)));
  const bool measured = source.measured && context_->features.contains("pipeline-statistics");
  const std::string saved = cache.load(key).value_or("");
  const VkPipelineCacheCreateInfo seed{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = saved.size(),
                                       .pInitialData = saved.data()};
  Owned<VkPipelineCache, vkDestroyPipelineCache> driver_cache;
  driver_cache.create(doing, vkCreatePipelineCache, device, &seed);

  std::vector<VkSpecializationMapEntry> entries;
  entries.reserve(source.constants.size());
  for (std::uint32_t i = 0; i < source.constants.size(); ++i)
    entries.push_back({source.constants[i][0], i * 8 + 4, 4});
  const VkSpecializationInfo constants{static_cast<std::uint32_t>(entries.size()), entries.data(),
                                       entries.size() * 8, source.constants.data()};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = source.subgroups.required_size};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = measured ? VkPipelineCreateFlags{VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR} : 0,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = subgroup.requiredSubgroupSize != 0 ? &subgroup : nullptr,
                .flags = source.subgroups.flags,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader,
                .pName = source.entry.c_str(),
                .pSpecializationInfo = entries.empty() ? nullptr : &constants},
      .layout = layout};
  handle.create(doing, vkCreateComputePipelines, device, *driver_cache.address(), 1U, &info);

  if (const std::string data = cache_data(device, driver_cache);
      !data.empty() && data.size() != saved.size())
    cache.store(key, data);
  if (measured)
    read_statistics();
}

void Pipeline::read_statistics() {
  VkDevice device = context_->vulkan.device;
  const auto ask = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
      vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR"));
  const auto describe = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
      vkGetDeviceProcAddr(device, "vkGetPipelineExecutablePropertiesKHR"));
  const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = handle};
  VkPipelineExecutablePropertiesKHR shader{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
  std::uint32_t count = 1;
  check(describe(device, &whole, &count, &shader), doing);
  statistics.lanes = shader.subgroupSize;

  const VkPipelineExecutableInfoKHR first{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                          .pipeline = handle};
  check(ask(device, &first, &count, nullptr), doing);
  std::vector all(count, VkPipelineExecutableStatisticKHR{
                             .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  check(ask(device, &first, &count, all.data()), doing);
  // Each driver has names of its own: these are AMD's and Intel's in Mesa.
  for (const VkPipelineExecutableStatisticKHR &each : all) {
    const std::string_view label = each.name;
    if (each.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
      join(statistics.all, text(label, " ", each.value.u64));
    if (label == "Instructions" || label == "Instruction Count")
      statistics.instructions = each.value.u64;
    if (label == "Spilled VGPRs" || label == "Spill Count")
      statistics.spills = each.value.u64;
  }
}

void Pipeline::create_layout(const std::vector<std::uint32_t> &bindings) {
  VkDevice device = context_->vulkan.device;
  std::vector<VkDescriptorSetLayoutBinding> buffers;
  buffers.reserve(bindings.size());
  for (const std::uint32_t binding : bindings)
    buffers.push_back({binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT});
  const VkDescriptorSetLayoutCreateInfo set{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = static_cast<std::uint32_t>(buffers.size()),
      .pBindings = buffers.data()};
  if (!buffers.empty())
    set_layout.create(doing, vkCreateDescriptorSetLayout, device, &set);

  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, VKCC_PUSH_LIMIT};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = buffers.empty() && !images ? 0U : 1U,
                                        .pSetLayouts =
                                            (images ? images->layout : set_layout).address(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &push};
  layout.create(doing, vkCreatePipelineLayout, device, &info);
}

} // namespace vkcc::rt
