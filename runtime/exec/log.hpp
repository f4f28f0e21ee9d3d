// What a device has to tell the program: messages, and the time that kernels took.
#pragma once

#include "support/settings.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace vkcc::rt {

class Log {
public:
  explicit Log(const Settings &settings)
      : printf_bytes(settings.printf_bytes), handler_(settings.handler), user_(settings.user),
        verbose_(settings.verbose) {}

  void send(vkcc_message_kind kind, const std::string &message);
  /// Stops calling the program's handler, which may not outlive the device's handle.
  void detach();

  void add_time(const std::string &kernel, double seconds);
  /// Longest first.
  std::vector<vkcc_kernel_time> times();
  void print_times();

  /// For each batch.
  std::atomic<std::uint32_t> printf_bytes;

private:
  std::mutex mutex_;
  vkcc_message_handler handler_;
  void *user_;
  bool verbose_;
  std::map<std::string, vkcc_kernel_time> times_;
};

} // namespace vkcc::rt
