#include "vulkan/context.hpp"

#include "vulkan/image_table.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <thread>
#include <utility>

namespace vkcc::rt {
namespace {

constexpr std::uint32_t newest_version = VK_API_VERSION_1_3;

/// Null if no driver is installed.
std::shared_ptr<VkInstance_T> create_instance() {
  const auto extensions = enumerate<VkExtensionProperties>(
      [](VkResult result) { check(result, "listing Vulkan's extensions"); },
      vkEnumerateInstanceExtensionProperties, nullptr);
  const char *portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "vkcc",
                                      .apiVersion = newest_version};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  if (std::ranges::count(extensions, std::string_view(portability),
                         &VkExtensionProperties::extensionName) != 0) {
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &portability;
  }
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
    return nullptr;
  check(result, "starting Vulkan");
  return {instance, [](VkInstance done) { vkDestroyInstance(done, nullptr); }};
}

std::vector<VkQueueFamilyProperties> queue_families(VkPhysicalDevice device) {
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  return families;
}

/// Prefers a family without graphics, on which NVIDIA's kernels get more of the first-level cache,
/// but not at the price of timestamps.
std::optional<std::uint32_t> compute_family(VkPhysicalDevice device) {
  const auto families = queue_families(device);
  const auto rank = [&](std::uint32_t index) {
    return std::pair(families[index].timestampValidBits == 0,
                     families[index].queueFlags & VK_QUEUE_GRAPHICS_BIT);
  };
  std::optional<std::uint32_t> best;
  for (std::uint32_t i = 0; i < families.size(); ++i)
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) && (!best || rank(i) < rank(*best)))
      best = i;
  return best;
}

struct Candidate {
  VkPhysicalDevice device;
  VkPhysicalDeviceProperties properties;
  std::uint32_t family;
};

/// The devices with Vulkan 1.1 and a compute queue.
std::vector<Candidate> candidates(VkInstance instance) {
  std::vector<Candidate> usable;
  if (!instance)
    return usable;
  const auto listed = [](VkResult result) {
    // The loader's answer when its drivers find no hardware.
    if (result != VK_ERROR_INITIALIZATION_FAILED)
      check(result, "listing the devices");
  };
  for (VkPhysicalDevice device :
       enumerate<VkPhysicalDevice>(listed, vkEnumeratePhysicalDevices, instance)) {
    if (!device)
      continue;
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    const std::optional<std::uint32_t> family = compute_family(device);
    if (properties.apiVersion >= VK_API_VERSION_1_1 && family)
      usable.push_back({device, properties, *family});
  }
  return usable;
}

std::string lower(std::string name) {
  for (char &letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name;
}

std::uint32_t choose(const std::vector<Candidate> &all, const std::string &wanted) {
  if (all.empty())
    fail(VKCC_ERROR_NO_DEVICE,
         "there is no Vulkan 1.1 device; install your GPU's Vulkan driver, or "
         "Mesa's (mesa-vulkan-drivers), which can run on the CPU");
  const auto rank = [&](std::size_t index) {
    constexpr std::array best_first{
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_CPU};
    return std::ranges::find(best_first, all[index].properties.deviceType) - best_first.begin();
  };
  // A longer number, such as 4090, is part of a name.
  const bool is_index = !wanted.empty() && wanted.size() <= 2 &&
                        wanted.find_first_not_of("0123456789") == wanted.npos;
  std::size_t best = all.size();
  std::string names;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string name = all[i].properties.deviceName;
    join(names, text(i, ": ", name), "; ");
    const bool matches =
        is_index ? wanted == text(i) : lower(name).find(lower(wanted)) != name.npos;
    if (matches && (best == all.size() || rank(i) < rank(best)))
      best = i;
  }
  if (best == all.size())
    fail(VKCC_ERROR_NO_DEVICE, "no device matches '", wanted, "'; there are ", names);
  return best;
}

} // namespace

std::uint32_t Context::count_devices() { return candidates(create_instance().get()).size(); }

Context::Context(const Settings &settings) : owned_instance_(create_instance()) {
  const std::vector<Candidate> all = candidates(owned_instance_.get());
  index = choose(all, settings.device);
  vulkan = {.instance = owned_instance_.get(),
            .api_version = newest_version,
            .physical_device = all[index].device,
            .queue_family = all[index].family};
  properties = all[index].properties;
  for (std::uint32_t i = 0; i < all.size(); ++i)
    if (all[i].properties.deviceType == properties.deviceType)
      peers.push_back(i);
  version = std::min(newest_version, properties.apiVersion);
  features = supported_features(vulkan.physical_device, version);
  settle_features(settings);
  read_properties();
  create_device(settings.parallel_queues);
}

Context::Context(const Settings &settings, const vkcc_vulkan_device &adopted,
                 const VkDeviceCreateInfo &created_with)
    : vulkan(adopted), shared(true) {
  if (!vulkan.physical_device || !vulkan.device || !vulkan.queue)
    refuse("a device to adopt needs its VkPhysicalDevice, VkDevice and VkQueue");
  vkGetPhysicalDeviceProperties(vulkan.physical_device, &properties);
  version = std::min({newest_version, vulkan.api_version, properties.apiVersion});
  if (version < VK_API_VERSION_1_1)
    fail(VKCC_ERROR_UNSUPPORTED, "a device to adopt needs Vulkan 1.1");
  const auto families = queue_families(vulkan.physical_device);
  if (vulkan.queue_family >= families.size() ||
      !(families[vulkan.queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    refuse("queue family ", vulkan.queue_family, " cannot run compute shaders");
  if (lacks_device_scope(created_with))
    fail(VKCC_ERROR_UNSUPPORTED,
         "a device to adopt that enables vulkanMemoryModel must also enable "
         "vulkanMemoryModelDeviceScope, which atomics and fences need");
  features = enabled_features(created_with, version);
  settle_features(settings);
  read_properties();
  queues.emplace_back().handle = vulkan.queue;
}

void Context::settle_features(const Settings &settings) {
  quirks = remove_quirks(features, properties);
  for (const std::string &name : settings.disable)
    disable_feature(features, name);
  if (!can_have_image_table(*this))
    disable_feature(features, "samplers");
  if (version < VK_API_VERSION_1_2 ||
      !std::ranges::includes(features,
                             Features{"int16", "int8", "shared-views16", "shared-views8"}))
    disable_feature(features, "shared-views");
  if (vulkan.instance && features.contains("matrices") && features.contains("memory-model-device"))
    matrices = matrix_shapes(vulkan, features);
  if (matrices.empty())
    disable_feature(features, "matrices");
  for (const MatrixShape &shape : matrices)
    features.insert(shape.feature());
}

void Context::read_properties() {
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  const auto ask = [&](auto &part, VkStructureType type, bool available) {
    part.sType = type;
    if (available)
      part.pNext = std::exchange(all.pNext, &part);
  };
  VkPhysicalDeviceMaintenance3Properties allocation{};
  VkPhysicalDeviceMaintenance4Properties buffer{};
  VkPhysicalDeviceExternalMemoryHostPropertiesEXT imports{};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia{};
  VkPhysicalDeviceShaderCorePropertiesAMD amd{};
  VkPhysicalDeviceDriverProperties names{.driverID = VK_DRIVER_ID_MAX_ENUM};
  ask(subgroups, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, true);
  ask(allocation, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, true);
  ask(buffer, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES,
      version >= VK_API_VERSION_1_3);
  ask(names, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, version >= VK_API_VERSION_1_2);
  ask(size_control, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES,
      features.contains("subgroup-size-control"));
  ask(float_controls, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES,
      features.contains("float-controls"));
  ask(identity, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES, true);
  ask(imports, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT,
      features.contains("host-import"));
  ask(nvidia, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV,
      features.erase("nvidia-units") != 0);
  ask(amd, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD,
      features.erase("amd-units") != 0);
  vkGetPhysicalDeviceProperties2(vulkan.physical_device, &all);
  vkGetPhysicalDeviceMemoryProperties(vulkan.physical_device, &memory);

  driver_id = names.driverID;
  driver = names.driverName;
  join(driver, names.driverInfo[0] ? names.driverInfo : text(properties.driverVersion), " ");
  import_alignment = imports.minImportedHostPointerAlignment;
  compute_units = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU
                      ? std::min(std::thread::hardware_concurrency(), 32U) // lavapipe's most
                      : nvidia.shaderSMCount + amd.shaderEngineCount *
                                                   amd.shaderArraysPerEngineCount *
                                                   amd.computeUnitsPerShaderArray;
  // An allocation past its own limit may fail, but NVIDIA's driver makes it if a buffer can hold
  // it.
  max_buffer_bytes = (buffer.maxBufferSize > UINT32_MAX
                          ? buffer.maxBufferSize
                          : std::min<std::uint64_t>(allocation.maxMemoryAllocationSize,
                                                    buffer.maxBufferSize != 0 ? buffer.maxBufferSize
                                                                              : UINT64_MAX)) &
                     ~std::uint64_t{3};
  timestamp_bits = queue_families(vulkan.physical_device)[vulkan.queue_family].timestampValidBits;
  for (const auto &[bit, name] : {std::pair{VK_SUBGROUP_FEATURE_BASIC_BIT, "subgroup-basic"},
                                  {VK_SUBGROUP_FEATURE_VOTE_BIT, "subgroup-vote"},
                                  {VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, "subgroup-arithmetic"},
                                  {VK_SUBGROUP_FEATURE_BALLOT_BIT, "subgroup-ballot"},
                                  {VK_SUBGROUP_FEATURE_SHUFFLE_BIT, "subgroup-shuffle"}})
    if ((subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
        (subgroups.supportedOperations & bit))
      features.emplace(name);
}

void Context::create_device(std::size_t most_queues) {
  const std::vector<float> priorities(
      std::min<std::size_t>(most_queues,
                            queue_families(vulkan.physical_device)[vulkan.queue_family].queueCount),
      1);
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = vulkan.queue_family,
                                      .queueCount = static_cast<std::uint32_t>(priorities.size()),
                                      .pQueuePriorities = priorities.data()};
  FeatureRequest request(features, version);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = request.chain(),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount =
                                    static_cast<std::uint32_t>(request.extensions().size()),
                                .ppEnabledExtensionNames = request.extensions().data()};
  check(vkCreateDevice(vulkan.physical_device, &info, nullptr, &vulkan.device),
        text("opening ", properties.deviceName));
  owned_device_.reset(vulkan.device, [](VkDevice done) { vkDestroyDevice(done, nullptr); });
  for (std::uint32_t i = 0; i < queue.queueCount; ++i)
    vkGetDeviceQueue(vulkan.device, vulkan.queue_family, i, &queues.emplace_back().handle);
  vulkan.queue = queues.front().handle;
}

} // namespace vkcc::rt
