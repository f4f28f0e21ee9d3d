#include "vulkan/features.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace vkcc::rt {
namespace {

/// A VkBool32 in a feature structure.
struct Flag {
  VkStructureType type = VK_STRUCTURE_TYPE_MAX_ENUM;
  std::size_t offset = 0;
};

constexpr std::uint32_t never_core = UINT32_MAX;

struct Row {
  std::string_view name;
  std::array<std::string_view, 2> disabled_by;
  std::string_view way_around;
  std::uint32_t core_since;
  const char *extension; ///< that gives it before then
  Flag flag;             ///< none if the extension is enough
  Flag core_flag;        ///< the same, in VkPhysicalDeviceVulkan1xFeatures
};

#define VKCC_FLAG(TYPE, Struct, member)                                                            \
  Flag { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, offsetof(VkPhysicalDevice##Struct, member) }
#define VKCC_BASIC(member)                                                                         \
  VK_API_VERSION_1_0, nullptr, VKCC_FLAG(FEATURES_2, Features2, features.member), {}
#define VKCC_PROMOTED(minor, extension, TYPE, Struct, member)                                      \
  VK_API_VERSION_1_##minor, extension, VKCC_FLAG(TYPE##_FEATURES, Struct##Features, member),       \
      VKCC_FLAG(VULKAN_1_##minor##_FEATURES, Vulkan1##minor##Features, member)
#define VKCC_SMALL(member)                                                                         \
  VKCC_PROMOTED(2, "VK_KHR_shader_float16_int8", SHADER_FLOAT16_INT8, ShaderFloat16Int8, member)
#define VKCC_INT64_ATOMIC(member)                                                                  \
  {"int64-atomics", "int64"}, "--int64=narrow, or --float64=narrow for atomics on doubles",        \
      VKCC_PROMOTED(2, "VK_KHR_shader_atomic_int64", SHADER_ATOMIC_INT64, ShaderAtomicInt64,       \
                    member)
#define VKCC_FLOAT_ATOMIC(also, member)                                                            \
  {"float-atomics", also}, "--float-atomics=loop", never_core, "VK_EXT_shader_atomic_float",       \
      VKCC_FLAG(SHADER_ATOMIC_FLOAT_FEATURES_EXT, ShaderAtomicFloatFeaturesEXT, member), {}
#define VKCC_MEMORY_MODEL(member)                                                                  \
  {"matrices"}, "",                                                                                \
      VKCC_PROMOTED(2, "VK_KHR_vulkan_memory_model", VULKAN_MEMORY_MODEL, VulkanMemoryModel,       \
                    member)
#define VKCC_INDEXING(member)                                                                      \
  {"samplers"}, "",                                                                                \
      VKCC_PROMOTED(2, "VK_EXT_descriptor_indexing", DESCRIPTOR_INDEXING, DescriptorIndexing,      \
                    member)
#define VKCC_SHARED_VIEWS(member)                                                                  \
  {"shared-views"}, "", never_core, "VK_KHR_workgroup_memory_explicit_layout",                     \
      VKCC_FLAG(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,                                     \
                WorkgroupMemoryExplicitLayoutFeaturesKHR, member),                                 \
  {}

// These structures are newer than Debian's headers.
const Flag float_controls2{static_cast<VkStructureType>(1000528000), sizeof(VkBaseInStructure)};
const Flag maximal_reconvergence{static_cast<VkStructureType>(1000434000),
                                 sizeof(VkBaseInStructure)};
const Flag matrices{static_cast<VkStructureType>(1000506000), sizeof(VkBaseInStructure)};
const Flag bfloat16{static_cast<VkStructureType>(1000141000), sizeof(VkBaseInStructure)};
const Flag bfloat16_matrices{bfloat16.type, bfloat16.offset + 2 * sizeof(VkBool32)};

// clang-format off
const std::array rows{
  Row{"float64", {}, "--float64=narrow or --float64=emulate", VKCC_BASIC(shaderFloat64)},
  Row{"int64", {}, "--int64=narrow or --int64=emulate", VKCC_BASIC(shaderInt64)},
  Row{"int16", {}, "", VKCC_BASIC(shaderInt16)},
  Row{"int8", {}, "", VKCC_SMALL(shaderInt8)},
  Row{"float16", {}, "", VKCC_SMALL(shaderFloat16)},
  Row{"storage8", {}, "--small-storage=words",
      VKCC_PROMOTED(2, "VK_KHR_8bit_storage", 8BIT_STORAGE, 8BitStorage, storageBuffer8BitAccess)},
  Row{"storage16", {}, "--small-storage=words",
      VKCC_PROMOTED(1, nullptr, 16BIT_STORAGE, 16BitStorage, storageBuffer16BitAccess)},
  Row{"addresses", {}, "--pointers=descriptor",
      VKCC_PROMOTED(2, nullptr, BUFFER_DEVICE_ADDRESS, BufferDeviceAddress, bufferDeviceAddress)},
  Row{"buffer-int64-atomics", VKCC_INT64_ATOMIC(shaderBufferInt64Atomics)},
  Row{"shared-int64-atomics", VKCC_INT64_ATOMIC(shaderSharedInt64Atomics)},
  Row{"buffer-float32-atomic-add", VKCC_FLOAT_ATOMIC("", shaderBufferFloat32AtomicAdd)},
  Row{"shared-float32-atomic-add", VKCC_FLOAT_ATOMIC("", shaderSharedFloat32AtomicAdd)},
  Row{"buffer-float64-atomic-add", VKCC_FLOAT_ATOMIC("float64", shaderBufferFloat64AtomicAdd)},
  Row{"shared-float64-atomic-add", VKCC_FLOAT_ATOMIC("float64", shaderSharedFloat64AtomicAdd)},
  Row{"samplers", VKCC_INDEXING(shaderSampledImageArrayNonUniformIndexing)}, // with the next four
  Row{"samplers-dynamic", {"samplers"}, "", VKCC_BASIC(shaderSampledImageArrayDynamicIndexing)},
  Row{"samplers-late-updates", VKCC_INDEXING(descriptorBindingSampledImageUpdateAfterBind)},
  Row{"samplers-pending-updates", VKCC_INDEXING(descriptorBindingUpdateUnusedWhilePending)},
  Row{"samplers-partial", VKCC_INDEXING(descriptorBindingPartiallyBound)},
  Row{"shared-views", VKCC_SHARED_VIEWS(workgroupMemoryExplicitLayout)}, // with the next two
  Row{"shared-views8", VKCC_SHARED_VIEWS(workgroupMemoryExplicitLayout8BitAccess)},
  Row{"shared-views16", VKCC_SHARED_VIEWS(workgroupMemoryExplicitLayout16BitAccess)},
  Row{"dot-products", {}, "",
      VKCC_PROMOTED(3, "VK_KHR_shader_integer_dot_product", SHADER_INTEGER_DOT_PRODUCT,
                    ShaderIntegerDotProduct, shaderIntegerDotProduct)},
  Row{"subgroup-size-control", {}, "",
      VKCC_PROMOTED(3, "VK_EXT_subgroup_size_control", SUBGROUP_SIZE_CONTROL, SubgroupSizeControl,
                    subgroupSizeControl)},
  Row{"full-subgroups", {"subgroup-size-control"}, "",
      VKCC_PROMOTED(3, "VK_EXT_subgroup_size_control", SUBGROUP_SIZE_CONTROL, SubgroupSizeControl,
                    computeFullSubgroups)},
  Row{"pipeline-statistics", {}, "", never_core, "VK_KHR_pipeline_executable_properties",
      VKCC_FLAG(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, PipelineExecutablePropertiesFeaturesKHR,
                pipelineExecutableInfo), {}},
  Row{"maximal-reconvergence", {}, "", never_core, "VK_KHR_shader_maximal_reconvergence",
      maximal_reconvergence, {}},
  Row{"float-controls2", {}, "", never_core, "VK_KHR_shader_float_controls2", float_controls2, {}},
  Row{"matrices", {}, "", never_core, "VK_KHR_cooperative_matrix", matrices, {}}, // with the next two
  Row{"memory-model", VKCC_MEMORY_MODEL(vulkanMemoryModel)},
  Row{"memory-model-device", VKCC_MEMORY_MODEL(vulkanMemoryModelDeviceScope)},
  Row{"bfloat16", {"matrices"}, "", never_core, "VK_KHR_shader_bfloat16", bfloat16, {}},
  Row{"bfloat16-matrices", {"matrices"}, "", never_core, "VK_KHR_shader_bfloat16", bfloat16_matrices, {}},
  Row{"clock", {}, "", never_core, "VK_KHR_shader_clock",
      VKCC_FLAG(SHADER_CLOCK_FEATURES_KHR, ShaderClockFeaturesKHR, shaderSubgroupClock), {}},
  Row{"timer", {"clock"}, "", never_core, "VK_KHR_shader_clock", // if it counts nanoseconds
      VKCC_FLAG(SHADER_CLOCK_FEATURES_KHR, ShaderClockFeaturesKHR, shaderDeviceClock), {}},
  Row{"warps", {}, "", VK_API_VERSION_1_1, nullptr, {}, {}}, // if the probes agree
  Row{"whole-warps", {"warps"}, "", VK_API_VERSION_1_1, nullptr, {}, {}}, // likewise
  Row{"forward-progress", {}, "", VK_API_VERSION_1_1, nullptr, {}, {}}, // for some vendors
  Row{"host-atomics", {}, "", VK_API_VERSION_1_1, nullptr, {}, {}}, // for a CPU
  Row{"apart", {}, "", VK_API_VERSION_1_1, nullptr, {}, {}}, // only so that it can be disabled
  Row{"small-buffers", {}, "", VK_API_VERSION_1_1, nullptr, {}, {}}, // likewise
  Row{"host-addresses", {}, "", VK_API_VERSION_1_1, nullptr, {}, {}}, // likewise
  Row{"host-import", {}, "", never_core, "VK_EXT_external_memory_host", {}, {}},
  Row{"nvidia-units", {}, "", never_core, "VK_NV_shader_sm_builtins", {}, {}},
  Row{"amd-units", {}, "", never_core, "VK_AMD_shader_core_properties", {}, {}},
  Row{"denormals", {}, "", VK_API_VERSION_1_1, nullptr, {}, {}}, // if the probe agrees
  Row{"float-controls", {}, "", VK_API_VERSION_1_2, "VK_KHR_shader_float_controls", {}, {}},
  Row{"portability-subset", {}, "", never_core, "VK_KHR_portability_subset", {}, {}},
};
// clang-format on

/// Drivers that advertise what they cannot do, where no probe could survive finding out.
struct Quirk {
  std::uint32_t vendor;
  std::string_view feature;
  std::string_view reason;
  /// The driver's versions that have it.
  std::uint32_t since = 0;
  std::uint32_t last = UINT32_MAX;
};
constexpr std::array quirks{
    Quirk{0x1ae0, "addresses", "SwiftShader crashes on kernels that use buffer addresses"},
    // If a sampler's index lands in the last register, the compiler writes past an array. Intel's
    // other drivers number their versions below Mesa's.
    Quirk{0x8086, "samplers", "Mesa before 24.1 may crash on kernels that choose a sampler",
          VK_MAKE_API_VERSION(0, 17, 0, 0), VK_MAKE_API_VERSION(0, 24, 1, 0) - 1}};

bool is_set(const void *structure, Flag flag) {
  VkBool32 value = VK_FALSE;
  std::memcpy(&value, static_cast<const char *>(structure) + flag.offset, sizeof value);
  return value != VK_FALSE;
}

bool is_set_in_chain(const void *chain, Flag flag) {
  for (VkBaseInStructure head{}; chain != nullptr; chain = head.pNext) {
    std::memcpy(&head, chain, sizeof head);
    if (head.sType == flag.type && is_set(chain, flag))
      return true;
  }
  return false;
}

Features offered(const Features &extensions, std::uint32_t version) {
  Features features;
  for (const Row &row : rows)
    if (version >= row.core_since || (row.extension && extensions.contains(row.extension)))
      features.emplace(row.name);
  return features;
}

Features those_set(Features features, const void *chain) {
  for (const Row &row : rows)
    if (row.flag.offset != 0 && !is_set_in_chain(chain, row.flag) &&
        !is_set_in_chain(chain, row.core_flag))
      features.erase(std::string(row.name));
  return features;
}

bool stands_for(std::string_view name, const Row &row) {
  return row.name == name || std::ranges::count(row.disabled_by, name) != 0;
}

} // namespace

Features supported_features(VkPhysicalDevice device, std::uint32_t version) {
  Features extensions;
  for (const VkExtensionProperties &extension : enumerate<VkExtensionProperties>(
           [](VkResult result) { check(result, "listing a device's extensions"); },
           vkEnumerateDeviceExtensionProperties, device, nullptr))
    extensions.emplace(extension.extensionName);
  const Features features = offered(extensions, version);
  FeatureRequest query(features, version);
  vkGetPhysicalDeviceFeatures2(device, static_cast<VkPhysicalDeviceFeatures2 *>(query.chain()));
  return those_set(features, query.chain());
}

Features enabled_features(const VkDeviceCreateInfo &info, std::uint32_t version) {
  const VkPhysicalDeviceFeatures2 basic{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, const_cast<void *>(info.pNext),
      info.pEnabledFeatures ? *info.pEnabledFeatures : VkPhysicalDeviceFeatures{}};
  const Features extensions(info.ppEnabledExtensionNames,
                            info.ppEnabledExtensionNames + info.enabledExtensionCount);
  return those_set(offered(extensions, version), &basic);
}

bool lacks_device_scope(const VkDeviceCreateInfo &info) {
#define VKCC_ENABLES(member)                                                                       \
  (is_set_in_chain(info.pNext, VKCC_FLAG(VULKAN_1_2_FEATURES, Vulkan12Features, member)) ||        \
   is_set_in_chain(info.pNext,                                                                     \
                   VKCC_FLAG(VULKAN_MEMORY_MODEL_FEATURES, VulkanMemoryModelFeatures, member)))
  return VKCC_ENABLES(vulkanMemoryModel) && !VKCC_ENABLES(vulkanMemoryModelDeviceScope);
}

void disable_feature(Features &features, std::string_view name) {
  bool known = name == "fma" || name == "rounding"; // These two override probes.
  for (const Row &row : rows)
    if (stands_for(name, row) && row.name != "portability-subset") {
      features.erase(std::string(row.name));
      known = true;
    }
  if (!known)
    refuse(
        "cannot disable '", name,
        "'; the features are float64, int64, int16, int8, float16, storage8, storage16, "
        "float-atomics, int64-atomics, addresses, fma, rounding, denormals, clock, timer, warps, "
        "whole-warps, dot-products, shared-views, matrices, samplers, forward-progress, apart, "
        "small-buffers, "
        "host-addresses, "
        "host-import and host-atomics");
}

bool has_feature(const Features &features, std::string_view name) {
  if (name == "float-atomics")
    return features.contains("buffer-float32-atomic-add") &&
           features.contains("shared-float32-atomic-add");
  if (name == "int64-atomics")
    return features.contains("buffer-int64-atomics") && features.contains("shared-int64-atomics");
  return features.contains(name);
}

std::string_view way_around(std::string_view feature) {
  const auto *row = std::ranges::find(rows, feature, &Row::name);
  return row == rows.end() ? "" : row->way_around;
}

std::string remove_quirks(Features &features, const VkPhysicalDeviceProperties &properties) {
  std::string reasons;
  for (const Quirk &quirk : quirks)
    if (quirk.vendor == properties.vendorID && properties.driverVersion >= quirk.since &&
        properties.driverVersion <= quirk.last && features.erase(std::string(quirk.feature)) != 0)
      join(reasons, quirk.reason, "\n");
  return reasons;
}

FeatureRequest::FeatureRequest(const Features &features, std::uint32_t version) {
  node(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  for (const Row &row : rows) {
    if (!features.contains(row.name))
      continue;
    if (row.flag.offset != 0)
      node(row.flag.type).flags.at((row.flag.offset - offsetof(Node, flags)) / sizeof(VkBool32)) =
          VK_TRUE;
    if (version < row.core_since &&
        std::ranges::count(extensions_, std::string_view(row.extension)) == 0)
      extensions_.push_back(row.extension);
  }
}

FeatureRequest::Node &FeatureRequest::node(VkStructureType type) {
  const auto found = std::ranges::find(nodes_, type, &Node::type);
  if (found != nodes_.end())
    return *found;
  Node *last = nodes_.empty() ? nullptr : &nodes_.back();
  Node &added = nodes_.emplace_back(Node{type, nullptr, {}});
  if (last)
    last->next = &added;
  return added;
}

} // namespace vkcc::rt
