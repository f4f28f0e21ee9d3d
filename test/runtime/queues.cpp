#include "driver.hpp"
#include "support.hpp"

#include <csignal>
#include <malloc.h>

namespace vkcc::test {
namespace {

class Queues : public testing::Test {
protected:
  const Device &device = shared_device();
  Kernel append = load("basic").kernel("append");
  Buffer<unsigned> number{device, 1};
};

TEST_F(Queues, RunInOrderAndInBatches) {
  Driver driver;
  unsigned expected = 0;
  for (unsigned i = 0; i < 2000; ++i) {
    append(device, groups(1), number, i);
    expected = expected * 10 + i;
  }
  EXPECT_THAT(number.read(), ElementsAre(expected));
  EXPECT_LE(driver.calls["vkQueueSubmit"], 100);
}

TEST_F(Queues, FollowEachOthersEvents) {
  const std::array<Queue, 3> queues{device, Queue::create(device), Queue::create(device)};
  for (unsigned i = 1; i <= 6; ++i) {
    append(queues[i % 3], groups(1), number, i);
    queues[(i + 1) % 3].wait_for(queues[i % 3].event());
  }
  EXPECT_THAT(number.on(queues[1]).read(), ElementsAre(123456));
  device.wait_all();
}

TEST_F(Queues, PassAFailureToWhoeverWaitsForTheirEvents) {
  const Kernel require_other = load("basic").kernel("require_other");
  const std::array<Queue, 2> queues{Queue::create(device), Queue::create(device)};
  const Event before = queues[0].event();
  queues[0].flush();
  require_other(queues[0], threads(2), 1);
  const Event after = queues[0].event();
  // Through a queue in between, and in place of the failure that follows from it.
  queues[1].wait_for(after);
  device.wait_for(queues[1].event());
  require_other(device, threads(2), 0);
  EXPECT_FAILURE(KERNEL, "invocation 1, 0, 0", number.read());
  EXPECT_THAT(number.read(), ElementsAre(0));
  before.wait();
  EXPECT_FAILURE(KERNEL, "invocation 1, 0, 0", device.wait_all());
  device.wait_all();

  // The event keeps its failure, and a later one has none.
  EXPECT_FAILURE(KERNEL, "invocation 1, 0, 0", after.wait());
  device.wait_for(after);
  EXPECT_FAILURE(KERNEL, "invocation 1, 0, 0", device.wait());
  device.wait_for(queues[0].event());
  device.wait();
}

TEST_F(Queues, TimeEvents) {
  const Event start = device.event();
  append(device, groups(1), number, 1);
  const Event end = device.event();
  EXPECT_GT(end.seconds_since(start), 0);
  EXPECT_EQ(end.seconds_since(start), -start.seconds_since(end));
  EXPECT_TRUE(start.done() && end.done());
}

TEST_F(Queues, ReportEachKernelsTime) {
  const Device timed({.time_kernels = true});
  const Buffer<unsigned> out(timed, 1);
  for (int i = 0; i < 300; ++i)
    append(timed, groups(1), out, 1);
  timed.wait();
  const std::vector<vkcc_kernel_time> times = timed.times();
  ASSERT_EQ(times.size(), 1);
  EXPECT_STREQ(times[0].name, "append");
  EXPECT_EQ(times[0].launches, 300);
  EXPECT_GT(times[0].seconds, 0);
}

TEST_F(Queues, ReplaySequences) {
  const Sequence digits = device.record([&] {
    append(device, groups(1), number, 1);
    append(device, groups(1), number, 2);
  });
  EXPECT_THAT(number.read(), ElementsAre(0));
  const Sequence whole = device.record([&] {
    number.write(std::vector{9U});
    device.replay(digits);
  });
  const Queue other = Queue::create(device);
  other.replay(whole);
  other.replay(digits);
  EXPECT_THAT(number.on(other).read(), ElementsAre(91212));
  EXPECT_FAILURE(INVALID_ARGUMENT, "a sequence can hold only",
                 device.record([&] { number.read(); }));
  device.replay(whole);
  EXPECT_THAT(number.read(), ElementsAre(912));
}

TEST_F(Queues, WarnOfAFailureThatNoWaitSaw) {
  Messages messages;
  load("basic").kernel("require_other")(Device(messages.capture()), threads(1), 0);
  EXPECT_THAT(messages.warnings, ElementsAre(HasSubstr("no wait saw this failure")));
}

// CPU drivers give the right results without barriers, so only the layer can miss one.
TEST(SynchronizationValidation, NoticesAMissingBarrierAfterALaunch) {
  if (!std::getenv("VK_INSTANCE_LAYERS"))
    GTEST_SKIP() << "the validation layer is off";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto race = [] {
    Driver driver;
    const Device device;
    const Kernel append = load("basic").kernel("append");
    const Buffer<unsigned> number(device, 1);
    const Buffer<unsigned> copy(device, 1);
    append(device, groups(1), number, 1);
    copy.copy_from(number);
    device.wait();
    std::fputs("the launch with barriers passed", stderr);
    driver.drops_barriers = true;
    append(device, groups(1), number, 2);
    copy.copy_from(number);
    device.wait();
  };
  EXPECT_EXIT(race(), testing::KilledBySignal(SIGTRAP), "with barriers passed");
}

std::size_t heap_in_use() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();
#endif
  return heap.uordblks + heap.hblkhd;
}

TEST(Endurance, AMillionLaunchesLeaveMemoryFlat) {
  const Device &device = shared_device();
  const Kernel append = load("basic").kernel("append");
  const Buffer<unsigned> number(device, 1);
  unsigned expected = 0;
  const auto heap_after = [&](unsigned launches) {
    std::size_t peak = 0;
    for (unsigned i = 0; i < launches; ++i) {
      append(device, groups(1), number, i);
      expected = expected * 10 + i;
      if (i % 1000 == 0)
        peak = std::max(peak, heap_in_use());
    }
    return peak;
  };
  const std::size_t warm = heap_after(20'000);
  const std::size_t later = heap_after(1'000'000);
  std::printf("heap: %zu KiB when warm, %zu KiB at most after that\n", warm >> 10, later >> 10);
  // The batches in flight vary by about 1 MiB. The smallest leak in each launch would be 30 MiB.
  EXPECT_LT(later, warm + (4 << 20));
  EXPECT_THAT(number.read(), ElementsAre(expected));
}

} // namespace
} // namespace vkcc::test
