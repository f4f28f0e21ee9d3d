// What a device has to tell the program: messages, and the time that kernels took.
#pragma once

#include "exec/trace.hpp"
#include "support/settings.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

namespace vkcc::rt {

class Log {
public:
  explicit Log(const Settings &settings)
      : printf_bytes(settings.printf_bytes),
        trace(settings.trace_file.empty() ? nullptr : Trace::open(settings.trace_file)),
        handler_(settings.handler), user_(settings.user), verbose_(settings.verbose),
        statistics_(settings.statistics) {}

  void send(vkcc_message_kind kind, const std::string &message);
  /// Stops calling the program's handler, which may not outlive the device's handle.
  void detach();

  void add_time(const std::string &kernel, double seconds);
  /// Longest first.
  std::vector<vkcc_kernel_time> times();
  void print_times();
  /// The first timestamp that was passed here.
  std::uint64_t first_ticks(std::uint64_t ticks);
  /// Under VKCC_STATISTICS.
  void tell_statistics(const std::string &kernel, const std::string &statistics) const;

  /// Lives while the driver compiles a kernel. If that takes long, it says so on a terminal.
  class Building {
  public:
    Building(Log &log, const std::string &kernel);
    ~Building();

  private:
    Log &log_;
    Trace::Span span_;
    std::jthread watcher_;
  };

  /// For each batch.
  std::atomic<std::uint32_t> printf_bytes;
  const std::shared_ptr<Trace> trace; ///< null unless one was asked for

private:
  std::mutex mutex_;
  vkcc_message_handler handler_;
  void *user_;
  bool verbose_;
  bool statistics_;
  std::optional<std::uint64_t> first_ticks_;
  std::map<std::string, vkcc_kernel_time> times_;
};

} // namespace vkcc::rt
