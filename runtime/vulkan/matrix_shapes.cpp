#include "vulkan/matrix_shapes.hpp"

#include "support/error.hpp"

namespace vkcc::rt {
namespace {

/// VkCooperativeMatrixPropertiesKHR, which is newer than Debian's headers.
struct Properties {
  std::uint32_t type = 1000506001;
  void *next = nullptr;
  std::uint32_t m = 0, n = 0, k = 0;
  std::uint32_t a = 0, b = 0, c = 0, result = 0;
  VkBool32 saturates = VK_FALSE;
  std::uint32_t scope = 0;
};

/// Empty for one that kernels cannot use.
std::string_view element_name(std::uint32_t type, const Features &features) {
  constexpr std::uint32_t bfloat16 = 1000141000;
  switch (type) {
  case VK_COMPONENT_TYPE_FLOAT16_NV:
    return features.contains("float16") && features.contains("int16") ? "f16" : "";
  case VK_COMPONENT_TYPE_FLOAT32_NV:
    return "f32";
  case VK_COMPONENT_TYPE_SINT8_NV:
    return features.contains("int8") ? "s8" : "";
  case VK_COMPONENT_TYPE_UINT8_NV:
    return features.contains("int8") ? "u8" : "";
  case VK_COMPONENT_TYPE_SINT32_NV:
    return "s32";
  case bfloat16:
    return features.contains("bfloat16-matrices") && features.contains("int16") ? "bf16" : "";
  default:
    return "";
  }
}

} // namespace

std::string MatrixShape::feature() const {
  return text("matrix-", m, "x", n, "x", k, "-", a, "-", b, "-", sum);
}

std::vector<MatrixShape> matrix_shapes(const vkcc_vulkan_device &device, const Features &features) {
  using List = VkResult (*)(VkPhysicalDevice, std::uint32_t *, Properties *);
  const auto list = reinterpret_cast<List>(
      vkGetInstanceProcAddr(device.instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  std::vector<MatrixShape> shapes;
  if (!list)
    return shapes;
  for (const Properties &each : enumerate<Properties>(
           [](VkResult result) { check(result, "listing the shapes of matrices"); }, list,
           device.physical_device)) {
    const MatrixShape shape{each.m,
                            each.n,
                            each.k,
                            element_name(each.a, features),
                            element_name(each.b, features),
                            element_name(each.c, features)};
    if (each.scope == VK_SCOPE_SUBGROUP_NV && !each.saturates && each.c == each.result &&
        !shape.a.empty() && !shape.b.empty() && !shape.sum.empty())
      shapes.push_back(shape);
  }
  return shapes;
}

} // namespace vkcc::rt
