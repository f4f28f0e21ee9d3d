#include "support/error.hpp"

#include <algorithm>

namespace vkcc::rt {

void check(VkResult result, std::string_view doing) {
  if (result >= VK_SUCCESS)
    return;
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY:
    fail(VKCC_ERROR_OUT_OF_MEMORY, "out of host memory while ", doing);
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
  case VK_ERROR_TOO_MANY_OBJECTS:
    fail(VKCC_ERROR_OUT_OF_MEMORY, "out of device memory while ", doing);
  case VK_ERROR_DEVICE_LOST:
    fail(VKCC_ERROR_DEVICE_LOST, "the device was lost while ", doing);
  default:
    fail(VKCC_ERROR_DRIVER, "the driver failed with VkResult ", static_cast<int>(result), " while ",
         doing);
  }
}

void join(std::string &list, std::string_view item, std::string_view separator) {
  if (!list.empty())
    list += separator;
  list += item;
}

std::vector<std::string> split(std::string_view list) {
  std::vector<std::string> items;
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(','));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    const std::size_t first = item.find_first_not_of(' ');
    if (first != std::string_view::npos)
      items.emplace_back(item.substr(first, item.find_last_not_of(' ') + 1 - first));
  }
  return items;
}

} // namespace vkcc::rt
