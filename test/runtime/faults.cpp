// What happens when the driver fails.
#include "driver.hpp"
#include "support.hpp"

namespace vkcc::test {
namespace {

/// Makes every kind of Vulkan call that can fail, and checks its result if it gets that far.
void work() {
  static const Module module = load("basic");
  const Device device({.probes = "fma32=0,fma64=0,rounding=0,exp2=0,float-atomics=0,loop-cap=1",
                       .cache_directory = "",
                       .time_kernels = true});
  const Queue other = Queue::create(device);
  const Buffer<unsigned> number(device, {1});
  const Kernel append = module.kernel("append");
  append(device, groups(1), number, 2);
  other.wait_for(device.event());
  append(other, groups(1), number, 3);
  device.wait_all();
  for (const unsigned digit : {4, 5, 6}) { // These reuse batches.
    append(device, groups(1), number, digit);
    device.wait();
  }
  EXPECT_THAT(number.read(), ElementsAre(123456));
}

/// Fails the `nth` call of one function, and if that `lasts`, every call after it. Returns whether
/// `work` got that far.
bool fail_call(const std::string &victim, int nth, VkResult result, vkcc_status status,
               bool lasts) {
  SCOPED_TRACE(victim + " " + std::to_string(nth));
  Driver driver;
  bool reached = false;
  driver.fault = [&](const std::string &name) {
    const bool now = name == victim && driver.calls[name] == nth;
    reached |= now;
    return now || (reached && lasts) ? result : VK_SUCCESS;
  };
  // The runtime can do without probes and without a pipeline's cache data.
  if (const std::string failure = failure_of(work); !failure.empty()) {
    EXPECT_THAT(failure, is_failure(status, ""));
  }
  EXPECT_EQ(driver.live_objects, 0);
  return reached;
}

/// Calls are counted by function, since their order depends on the device's speed.
void fail_each_call(VkResult result, vkcc_status status, bool lasts) {
  std::map<std::string, int> calls;
  {
    Driver driver;
    driver.fault = [&](const std::string &name) {
      ++calls[name];
      return VK_SUCCESS;
    };
    work();
  }
  calls["vkGetFenceStatus"] = std::min(calls["vkGetFenceStatus"], 8); // It is polled.
  int faults = 0;
  for (const auto &[name, count] : calls)
    for (int nth = 1; nth <= count; ++nth)
      faults += fail_call(name, nth, result, status, lasts);
  std::printf("%d faults in %zu functions\n", faults, calls.size());
  EXPECT_GT(faults, 60);
}

TEST(EachCall, RunsOutOfMemoryOnce) {
  fail_each_call(VK_ERROR_OUT_OF_HOST_MEMORY, VKCC_ERROR_OUT_OF_MEMORY, false);
}

TEST(EachCall, FindsTheDeviceLostForGood) {
  fail_each_call(VK_ERROR_DEVICE_LOST, VKCC_ERROR_DEVICE_LOST, true);
}

class Faults : public testing::Test {
protected:
  /// The parameters are parts of calls' names.
  void fail(VkResult result, const std::vector<std::string> &parts) {
    driver.fault = [=](const std::string &name) {
      const auto matches = [&](const std::string &part) { return name.find(part) != name.npos; };
      return std::ranges::any_of(parts, matches) ? result : VK_SUCCESS;
    };
  }
  void TearDown() override { EXPECT_EQ(driver.live_objects, 0); }

  Driver driver;
  Kernel append = load("basic").kernel("append");
};

TEST_F(Faults, OutOfMemoryLeavesTheDeviceUsable) {
  const Device device;
  fail(VK_ERROR_OUT_OF_DEVICE_MEMORY, {"vkAllocateMemory"});
  EXPECT_FAILURE(OUT_OF_MEMORY, "out of device memory while allocating 50000000 bytes",
                 Buffer<char>(device, 50'000'000));
  driver.fault = nullptr;
  EXPECT_THAT(Buffer<int>(device, {5}).read(), ElementsAre(5));
}

TEST_F(Faults, ALostDeviceNamesTheKernelAndStaysLost) {
  const Device device;
  const Queue other = Queue::create(device);
  const Buffer<unsigned> number(device, 1);
  append(device, groups(1), number, 1);
  fail(VK_ERROR_DEVICE_LOST, {"vkWaitForFences", "vkGetFenceStatus"});
  EXPECT_FAILURE(DEVICE_LOST, "lost while running kernel 'append'", device.wait());
  driver.fault = nullptr;
  EXPECT_FAILURE(DEVICE_LOST, "lost", number.read());
  EXPECT_FAILURE(DEVICE_LOST, "lost", append(other, groups(1), number, 1));
}

TEST_F(Faults, ARefusedPipelineBlamesLargeLocalVariables) {
  const Device device;
  const Buffer<int> values(device, 2);
  fail(VK_ERROR_UNKNOWN, {"vkCreateComputePipelines"});
  EXPECT_FAILURE(DRIVER, "8000 bytes of local variables",
                 load("basic").kernel("tally")(device, groups(1), values));
}

TEST_F(Faults, ATimeOutNamesTheKernelAndAnotherWaitMaySucceed) {
  const Device device({.timeout_ms = 60'000});
  const Buffer<unsigned> number(device, 1);
  append(device, groups(1), number, 1);
  driver.fault = [](const std::string &name) {
    return name == "vkWaitForFences"    ? VK_TIMEOUT
           : name == "vkGetFenceStatus" ? VK_NOT_READY
                                        : VK_SUCCESS;
  };
  EXPECT_FAILURE(TIMEOUT, "after 60000 ms while running kernel 'append'", device.wait());
  driver.fault = nullptr;
  EXPECT_THAT(number.read(), ElementsAre(1));
}

} // namespace
} // namespace vkcc::test
