// Arguments, grids, and what kernels report. These go through generated launchers where they can.
#include "basic.vkcc.hpp"
#include "driver.hpp"
#include "kernels/records.hpp"
#include "support.hpp"

namespace vkcc::test {
namespace {

/// The parameter is the features to disable.
class Launches : public testing::TestWithParam<const char *> {
protected:
  Messages messages;
  Device device{messages.capture({.disable = GetParam()})};
};
INSTANTIATE_TEST_SUITE_P(, Launches, testing::Values("", "addresses"),
                         [](const auto &info) { return *info.param ? "Descriptors" : "Best"; });

void expect_visits(const Device &device, const Grid &grid, std::size_t invocations,
                   const std::vector<unsigned> &groups) {
  const Buffer<unsigned> visits(device, invocations + 1);
  const Buffer<unsigned> shape(device, 3);
  basic_kernels::visit(device, grid, visits, shape);
  std::vector<unsigned> expected(invocations, 1);
  expected.push_back(0);
  EXPECT_TRUE(visits.read() == expected);
  EXPECT_EQ(shape.read(), groups);
}

TEST_P(Launches, TakeViews) {
  const Buffer<float> values(device, {1, 2, 3, 10, 20, 30});
  basic_kernels::saxpy(device, threads(2), 2, values.view(1), values.view(3), 2);
  EXPECT_THAT(values.read(), ElementsAre(1, 2, 3, 14, 26, 30));
}

TEST_P(Launches, TakeArgumentsPastThePushConstantLimit) {
  const Buffer<int> out(device, 2);
  Table table{};
  for (int i = 0; i < 2; ++i) {
    table.values[1199] = 40 + i;
    basic_kernels::look_up(device, groups(1), table, 1199, out.view(i));
  }
  EXPECT_THAT(out.read(), ElementsAre(40, 41));
}

TEST_P(Launches, TakePointersInStructs) {
  const Buffer<float> values(device, {1, 2, 3, 4});
  const Buffer<float> out(device, 2);
  basic_kernels::last(device, groups(1), View{values.view(1).address(), 2}, out);
  basic_kernels::last(device, groups(1), View{nullptr, 2}, out.view(1));
  EXPECT_THAT(out.read(), ElementsAre(3, -1));
  const float on_the_host = 1;
  EXPECT_FAILURE(INVALID_ARGUMENT, "argument 'view.data': it is not the address of a buffer",
                 basic_kernels::last(device, groups(1), View{&on_the_host, 1}, out));
}

TEST_P(Launches, CoverGridsOfAnyShape) {
  expect_visits(device, threads(5, 3, 2).workgroup(2, 3, 1), 36, {3, 1, 2});
  expect_visits(device, groups(70'000).workgroup(1), 70'000, {70'000, 1, 1});
  expect_visits(device, groups(1, 70'000).workgroup(1), 70'000, {1, 70'000, 1});
  expect_visits(device, groups(1, 1, 70'000).workgroup(1), 70'000, {1, 1, 70'000});
  expect_visits(device, threads(0), 0, {0, 0, 0});
  expect_visits(device, groups(4, 0, 4), 0, {0, 0, 0});
}

TEST_P(Launches, ReadTheirGridFromTheDevice) {
  const Buffer<unsigned> counts(device, {9, 1, 2, 1});
  basic_kernels::append(device, groups(1), counts.view(1), 3);
  expect_visits(device, indirect(counts.view(1)).workgroup(1), 26, {13, 2, 1});
}

TEST_P(Launches, SizeSharedMemory) {
  const Buffer<int> values(device, {1, 2, 3, 4});
  basic_kernels::reverse(device, groups(1).shared(16), values);
  EXPECT_THAT(values.read(), ElementsAre(4, 3, 2, 1));
  EXPECT_FAILURE(LIMIT, "shared memory",
                 basic_kernels::reverse(device, groups(1).shared(UINT32_MAX), values));
}

TEST_P(Launches, PrintAtTheNextWait) {
  basic_kernels::greet(device, threads(1), 7);
  basic_kernels::greet(device, threads(1), -8);
  EXPECT_THAT(messages.printed, IsEmpty());
  device.wait();
  EXPECT_THAT(messages.printed, ElementsAre("hello +007 0.50\nhello -008 0.50\n"));
}

TEST_P(Launches, ReportAFailureOnce) {
  basic_kernels::require_other(device, threads(300), 299);
  EXPECT_THAT(failure_of([&] { device.wait(); }),
              AllOf(is_failure(VKCC_ERROR_KERNEL, "(kernel 'require_other', invocation 299, 0, 0)"),
                    testing::ContainsRegex("basic.cpp:[0-9]+:")));
  basic_kernels::require_other(device, threads(300), 1000);
  device.wait();
}

TEST_P(Launches, CheckBounds) {
  const Kernel shift =
      Module::load({module_path("checked.address"), module_path("checked.descriptor")}).kernel();
  const Buffer<int> from(device, {1, 2, 3, 4, 5, 6});
  const Buffer<int> to(device, 4);
  const Grid four = groups(1).workgroup(4);
  shift(device, four, from, to, 2);
  EXPECT_THAT(to.read(), ElementsAre(3, 4, 5, 6));
  shift(device, four, from.view(0, 5), to, 2);
  EXPECT_THAT(failure_of([&] { device.wait(); }),
              AllOf(is_failure(VKCC_ERROR_KERNEL, "checked.cpp:5:"),
                    HasSubstr("argument 'from', index 5 (kernel 'shift', invocation 3, 0, 0)")));
  shift(device, four, from, to, -1);
  EXPECT_FAILURE(KERNEL, "argument 'from', index -1", device.wait());
  shift(device, groups(1).workgroup(1), from, nullptr, 0);
  EXPECT_FAILURE(KERNEL, "argument 'to' is null", device.wait());
}

TEST(Launch, SplitsAGridOnEveryAxisAtOnce) {
  Driver driver;
  driver.edit_properties = [](VkPhysicalDeviceProperties &properties) {
    std::ranges::fill(properties.limits.maxComputeWorkGroupCount, 3);
  };
  const Device device;
  expect_visits(device, groups(7, 4, 5).workgroup(2), 280, {7, 4, 5});
  const Buffer<unsigned> counts(device, {1, 4, 1});
  basic_kernels::require_other(device, indirect(counts), 1000);
  EXPECT_FAILURE(LIMIT, "asked for 4 groups on axis 1", device.wait());
}

TEST(Launch, FollowsLinkedStructures) {
  REQUIRE_FEATURE("addresses");
  const Device &device = shared_device();
  const Buffer<int> out(device, 1);
  {
    const Buffer<Node> tail(device, {{0, nullptr}, {3, nullptr}});
    const Buffer<Node> middle(device, {{2, tail.view(1).address()}});
    load("linked").kernel()(device, groups(1), Buffer<Node>(device, {{1, middle.address()}}), out);
  }
  const Buffer<Node> reuses_memory(device, 2);
  EXPECT_THAT(out.read(), ElementsAre(123));
}

TEST(Launch, NeverPassesOffALoopThatWasCutShort) {
  const Device &device = shared_device();
  const Buffer<unsigned> out(device, 1);
  for (const unsigned count : {60'000, 100'000}) {
    unsigned sum = 0;
    for (unsigned i = 0; i < count; ++i)
      sum = sum * 5 + i;
    basic_kernels::spin(device, groups(1), out, count);
    if (device.info().loops_capped && count > 65'535)
      EXPECT_FAILURE(KERNEL, "loop", out.read());
    else
      EXPECT_THAT(out.read(), ElementsAre(sum));
  }
}

TEST(Launch, SaysWhenPrintedTextIsLost) {
  Messages messages;
  const Device device(messages.capture({.printf_bytes = 100}));
  basic_kernels::greet(device, groups(1).workgroup(10), 1);
  device.wait();
  EXPECT_THAT(messages.printed, ElementsAre(testing::MatchesRegex("(hello \\+001 0.50\n)+")));
  EXPECT_THAT(messages.warnings, ElementsAre(HasSubstr("printf calls did not fit")));
}

TEST(Launch, RefusesWrongArguments) {
  const Device &device = shared_device();
  const Kernel saxpy = basic_kernels::embedded_module().kernel("saxpy");
  const Buffer<float> x(device, 1);
  const Grid one = threads(1);
  EXPECT_FAILURE(INVALID_ARGUMENT, "kernel 'saxpy': it takes 4 arguments, but was given 1",
                 saxpy(device, one, 1));
  EXPECT_FAILURE(INVALID_ARGUMENT, "argument 'a'", saxpy(device, one, x, x, x, 1));
  EXPECT_FAILURE(INVALID_ARGUMENT, "argument 'x'", saxpy(device, one, 1, 1, x, 1));
  EXPECT_FAILURE(INVALID_ARGUMENT, "a floating-point number", saxpy(device, one, 1, x, x, 1.0));
  EXPECT_FAILURE(INVALID_ARGUMENT, "-1 does not fit", saxpy(device, one, 1, x, x, -1));
  EXPECT_FAILURE(INVALID_ARGUMENT, "holds 4-byte integers",
                 saxpy(device, one, 1, Buffer<int>(device, 1), x, 1));
  Buffer<float> y(device, 1);
  const Buffer<float> heir = std::move(y);
  // NOLINTNEXTLINE(bugprone-use-after-move): that is the mistake.
  EXPECT_FAILURE(INVALID_ARGUMENT, "moved from", saxpy(device, one, 1, x, y, 1));
}

TEST(Launch, RefusesWrongGrids) {
  const auto launch = [](const Grid &grid) { basic_kernels::greet(shared_device(), grid, 0); };
  EXPECT_FAILURE(LIMIT, "ids have 32 bits", launch(threads(1UL << 32)));
  EXPECT_FAILURE(LIMIT, "a workgroup of 65536,65536,1", launch(groups(1).workgroup(65536, 65536)));
  EXPECT_FAILURE(INVALID_ARGUMENT, "has a zero", launch(groups(1).workgroup(4, 0)));
  EXPECT_FAILURE(INVALID_ARGUMENT, "fixed at 4,1,1",
                 basic_kernels::reverse(shared_device(), groups(1).workgroup(8), nullptr));
}

} // namespace
} // namespace vkcc::test
