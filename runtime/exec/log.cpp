#include "exec/log.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <unistd.h>

namespace vkcc::rt {

void Log::send(vkcc_message_kind kind, const std::string &message) {
  const std::scoped_lock lock(mutex_);
  if (handler_) {
    handler_(user_, kind, message.c_str(), message.size());
  } else if (kind == VKCC_MESSAGE_PRINT) {
    std::fwrite(message.data(), 1, message.size(), stdout);
    std::fflush(stdout);
  } else if (kind == VKCC_MESSAGE_WARNING || verbose_) {
    std::fprintf(stderr, "vkcc: %s: %s\n", kind == VKCC_MESSAGE_WARNING ? "warning" : "note",
                 message.c_str());
  }
}

void Log::detach() {
  const std::scoped_lock lock(mutex_);
  handler_ = nullptr;
}

void Log::add_time(const std::string &kernel, double seconds) {
  const std::scoped_lock lock(mutex_);
  auto &[name, time] = *times_.try_emplace(kernel).first;
  time = {name.c_str(), time.launches + 1, time.seconds + seconds};
}

std::vector<vkcc_kernel_time> Log::times() {
  const std::scoped_lock lock(mutex_);
  std::vector<vkcc_kernel_time> all;
  all.reserve(times_.size());
  for (const auto &entry : times_)
    all.push_back(entry.second);
  std::ranges::sort(all, std::greater(), &vkcc_kernel_time::seconds);
  return all;
}

void Log::print_times() {
  for (const vkcc_kernel_time &time : times())
    std::fprintf(stderr, "vkcc: %10.3f ms in %8llu launches of %s\n", time.seconds * 1e3,
                 static_cast<unsigned long long>(time.launches), time.name);
}

std::uint64_t Log::first_ticks(std::uint64_t ticks) {
  const std::scoped_lock lock(mutex_);
  return first_ticks_ ? *first_ticks_ : first_ticks_.emplace(ticks);
}

void Log::tell_statistics(const std::string &kernel, const std::string &statistics) const {
  if (statistics_)
    std::fprintf(stderr, "vkcc: kernel '%s': %s\n", kernel.c_str(),
                 statistics.empty() ? "the driver gives no statistics" : statistics.c_str());
}

Log::Building::Building(Log &log, const std::string &kernel)
    : log_(log), span_{"build", kernel, log.trace ? log.trace->now() : 0, 0} {
  if (isatty(STDERR_FILENO))
    watcher_ = std::jthread([&name = span_.name](const std::stop_token &stop) {
      std::mutex unshared;
      std::unique_lock lock(unshared);
      if (!std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(3),
                                                  [&] { return stop.stop_requested(); }))
        std::fprintf(stderr, "vkcc: note: the driver is compiling kernel '%s'\n", name.c_str());
    });
}

Log::Building::~Building() {
  if (log_.trace)
    log_.trace->add_for_host(span_);
}

} // namespace vkcc::rt
