#include "report.hpp"

#include "element.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <sys/utsname.h>
#include <unistd.h>

namespace vkcc::run {

void describe(const Device &device) {
  const vkcc_device_info &info = device.info();
  constexpr std::array kinds{"other", "integrated GPU", "discrete GPU", "virtual GPU", "CPU"};
  fmt::print("{}: {}\n", info.index, info.name);
  fmt::print("  {}, Vulkan {}.{}, driver {}\n", kinds.at(info.kind), info.api_version >> 22,
             info.api_version >> 12 & 0x3ff, info.driver);
  std::array<std::string, 2> lists;
  for (const char *name : {"float64", "int64", "int16", "int8", "float16", "storage8", "storage16",
                           "float-atomics", "int64-atomics", "addresses", "fma", "rounding",
                           "denormals", "warps", "whole-warps", "forward-progress"})
    lists[device.has(name)] += fmt::format(" {}", name);
  fmt::print("  has:{}\n  lacks:{}\n  in full: {}\n", lists[1], lists[0], info.features);
  fmt::print("  limits: workgroup {}, groups {}, shared memory {}, buffer {}, {} bindings of {}\n",
             info.max_workgroup_size, fmt::join(info.max_groups, ","), info.max_shared_bytes,
             info.max_buffer_bytes, info.max_bindings, info.max_binding_bytes);
  fmt::print("  memory: {} MiB{}\n", info.memory_bytes >> 20,
             info.unified_memory ? ", unified" : "");
  fmt::print(
      "  probes: fma32={} fma64={} rounding={} conversion={} exp2={} nearest={} float-atomics={} "
      "loop-cap={} subgroup-size={} (reported {})\n",
      info.fused_fma32, info.fused_fma64, info.exact_rounding, info.exact_conversion,
      info.precise_exp2, info.rounds_to_nearest, info.float_atomics, info.loops_capped,
      info.subgroup_size, info.reported_subgroup_size);
  if (*info.quirks)
    fmt::print("  quirks: {}\n", info.quirks);
}

void self_test(const DeviceOptions &options) {
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
      "lib/vkcc/self-test/vkcc-execute";
  if (!std::filesystem::exists(program))
    fail("the tests are not at '{}'; build the target self-test, with VKCC_BUILD_TESTS", program);
  utsname system{};
  uname(&system);
  fmt::print("vkcc {} on {} {} {}\n", VKCC_VERSION, system.sysname, system.release, system.machine);
  {
    const Device device(options);
    describe(device);
    setenv("VKCC_DEVICE", std::to_string(device.info().index).c_str(), 1);
  }
  const char *disabled = std::getenv("VKCC_DISABLE");
  setenv("VKCC_DISABLE", fmt::format("{},{}", disabled ? disabled : "", options.disable).c_str(),
         1);
  fmt::print("Comparing kernels with the host for a minute. Paste all this into a bug report.\n");
  if (std::fflush(stdout) == 0)
    execl(program.c_str(), program.c_str(), "--self-test", nullptr);
  fail("cannot start the tests: {}", std::strerror(errno));
}

} // namespace vkcc::run
