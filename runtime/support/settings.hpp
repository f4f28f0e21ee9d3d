// A device's options, merged with the environment's.
#pragma once

#include <vkcc/runtime.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace vkcc::rt {

struct Settings {
  explicit Settings(const vkcc_device_options *given);

  std::string device;
  std::vector<std::string> disable;
  std::vector<std::string> probes;
  std::filesystem::path cache_directory; ///< empty for none
  vkcc_message_handler handler;
  void *user;
  std::chrono::milliseconds timeout; ///< zero for none
  std::uint32_t printf_bytes;
  bool time_kernels;
  bool print_times;
  bool verbose;
};

} // namespace vkcc::rt
