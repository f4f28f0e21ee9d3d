// A device's options, merged with the environment's.
#pragma once

#include <vkcc/runtime.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vkcc::rt {

/// Every device can bind 128 MiB.
constexpr std::uint32_t most_printf_bytes = 127U << 20;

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
  std::size_t parallel_queues;
  bool time_kernels;
  bool print_times;
  bool verbose;
  bool statistics;
  std::optional<bool> fix_arguments; ///< unset to leave it to the device
  std::filesystem::path trace_file;  ///< empty for none
};

} // namespace vkcc::rt
