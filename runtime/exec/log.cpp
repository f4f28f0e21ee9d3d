#include "exec/log.hpp"

#include <algorithm>
#include <cstdio>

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

} // namespace vkcc::rt
