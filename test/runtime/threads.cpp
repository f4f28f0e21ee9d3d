#include "support.hpp"

namespace vkcc::test {
namespace {

void in_threads(const std::function<void(unsigned)> &body) {
  std::vector<std::jthread> all;
  all.reserve(4);
  for (unsigned i = 0; i < 4; ++i)
    all.emplace_back([&body, i] { EXPECT_EQ(failure_of([&] { body(i); }), ""); });
}

TEST(Threads, ShareAQueueAKernelAndABuffer) {
  const Device &device = shared_device();
  const Kernel saxpy = load("basic").kernel("saxpy");
  const Buffer<float> sum(device, 8);
  in_threads([&](unsigned thread) {
    for (int i = 0; i < 200; ++i) {
      const Buffer ones(device, std::vector<float>(8, 1));
      saxpy(device, threads(8), 1, ones, sum, 8);
      if (i % 50 == static_cast<int>(thread))
        device.event().wait();
    }
  });
  EXPECT_THAT(sum.read(), Each(800));
}

TEST(Threads, HaveTheirOwnQueuesModulesAndErrors) {
  Messages messages;
  const Device device(messages.capture({.time_kernels = true}));
  in_threads([&](unsigned thread) {
    const Queue queue = Queue::create(device);
    const Module module = load("wide.narrow");
    for (long i = 0; i < 20; ++i) {
      const Buffer<long> values(device, 1);
      values.on(queue).fill(i);
      queue.wait_for(device.event());
      module.kernel("offset")(queue, threads(1), values, values, thread);
      EXPECT_THAT(values.on(queue).read(), ElementsAre(i + thread));
      EXPECT_FAILURE(INVALID_ARGUMENT, "'k" + std::to_string(thread),
                     module.kernel("k" + std::to_string(thread)));
    }
  });
  EXPECT_EQ(device.times().at(0).launches, 80);
}

} // namespace
} // namespace vkcc::test
