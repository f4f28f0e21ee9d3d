#include "support/settings.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <cstring>

namespace vkcc::rt {
namespace {

std::string or_empty(const char *value) { return value ? value : ""; }

std::string variable(const char *name) { return or_empty(std::getenv(name)); }

std::uint32_t number(std::uint32_t given, const char *name, std::uint32_t otherwise) {
  const std::string digits = variable(name);
  if (given != 0 || digits.empty())
    return given != 0 ? given : otherwise;
  std::uint32_t value = 0;
  const char *end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end)
    refuse(name, " is '", digits, "', which is not a number from 0 to 4294967295");
  return value;
}

std::filesystem::path default_cache_directory() {
  if (const char *directory = std::getenv("VKCC_CACHE_DIR"))
    return directory;
  if (const std::string cache = variable("XDG_CACHE_HOME"); !cache.empty())
    return cache + "/vkcc";
  const std::string home = variable("HOME");
  return home.empty() ? "" : home + "/.cache/vkcc";
}

} // namespace

Settings::Settings(const vkcc_device_options *given) {
  if (given && given->struct_size < offsetof(vkcc_device_options, parallel_queues))
    refuse("struct_size must be sizeof(vkcc_device_options)");
  vkcc_device_options options{};
  if (given)
    std::memcpy(&options, given, std::min(given->struct_size, sizeof options));
  device = or_empty(options.device);
  if (device.empty())
    device = variable("VKCC_DEVICE");
  disable = split(variable("VKCC_DISABLE") + "," + or_empty(options.disable));
  probes = split(variable("VKCC_PROBES") + "," + or_empty(options.probes));
  cache_directory = options.cache_directory ? options.cache_directory : default_cache_directory();
  handler = options.handler;
  user = options.user;
  timeout = std::chrono::milliseconds(number(options.timeout_ms, "VKCC_TIMEOUT_MS", 0));
  printf_bytes =
      std::min(number(options.printf_bytes, "VKCC_PRINTF_BYTES", 1U << 20), most_printf_bytes);
  parallel_queues = options.parallel_queues != 0 ? options.parallel_queues : 4;
  print_times = number(0, "VKCC_TIME_KERNELS", 0) != 0;
  time_kernels = print_times || options.time_kernels != 0;
  verbose = number(0, "VKCC_VERBOSE", 0) != 0;
  statistics = number(0, "VKCC_STATISTICS", 0) != 0;
  if (!variable("VKCC_FIX_ARGUMENTS").empty())
    fix_arguments = number(0, "VKCC_FIX_ARGUMENTS", 0) != 0;
  trace_file = variable("VKCC_TRACE");
}

} // namespace vkcc::rt
