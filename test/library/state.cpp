#include "state.vkcc.hpp"
#include "support.hpp"

namespace {

using namespace state_kernels;
using testing::ElementsAre;
using vkcc::Buffer, vkcc::groups;

const vkcc::Module &kernels() { return embedded_module(); }

TEST(Functor, ReadsConstantsAndSharedMemory) {
  const Buffer<float> table(device(), {0, 100, 200, 300, 400, 500, 600, 700});
  const Buffer<float> data(device(), {1, 2, 3, 4, 5, 6, 7, 8});
  kernels().set<tags::Gains>(device(), {table.address(), 2});
  kernels().set<tags::Offsets>(device(), {{0, 1000, 0}, {0, 2000, 0}, {0, 3000, 0}});
  kernels().set<tags::Unread>(device(), 5);
  Calibrate(device(), groups(1), data);
  EXPECT_THAT(data.read(), ElementsAre(1716, 2614, 3512, 1410, 2308, 3206, 1104, 2002));
  Calibrate(device(), groups(1), data);
  EXPECT_EQ(data.read()[0], 2002 * 2 + 700 + 1000);

  Calibrate(device(), groups(2), data);
  expect_error([] { device().wait(); }, "passes the end of the view");
  EXPECT_STREQ(kernels().kernel("Calibrate").info(device()).parameters[0].name, "data");
}

TEST(Functor, KnowsItsPosition) {
  const Buffer<int> out(device(), 12);
  kernels().kernel("Positions<100>")(device(), groups(5, 6, 7).workgroup(2, 3, 4), out);
  EXPECT_THAT(out.read(), ElementsAre(101, 102, 103, 102, 103, 104, 104, 105, 106, 105, 106, 107));
}

TEST(Variable, LastsAndBelongsToOneDevice) {
  const vkcc::Device first, second;
  const vkcc::Grid one = groups(1).workgroup(1);
  count(first, one);
  kernels().write(first, "step", 2);
  count(first, one);
  count(second, one);
  EXPECT_EQ(kernels().read<int>(first, "counter"), 43);
  EXPECT_EQ(kernels().read<int>(second, "counter"), 41);
  EXPECT_THAT(kernels().read<std::vector<double>>(first, "totals"), ElementsAre(0.5, 43, 41));

  kernels().write(first, "totals", std::vector{7.0});
  EXPECT_THAT(kernels().read<std::vector<double>>(first, "totals"), ElementsAre(7, 43, 41));
}

TEST(Variable, IsReadWhenARecordedLaunchRuns) {
  const vkcc::Device own;
  const vkcc::Sequence once = own.record([&] { count(own, groups(1).workgroup(1)); });
  own.replay(once);
  kernels().write(own, "step", 10);
  own.replay(once);
  EXPECT_EQ(kernels().read<int>(own, "counter"), 51);
}

TEST(Variable, CanLieInABufferOfTheProgram) {
  const vkcc::Device own;
  const Buffer<int> place(own, {7}), longer(own, 2);
  const auto move = [](const char *name, const Buffer<int> &to) {
    vkcc::check(vkcc_variable_set_buffer(kernels().handle(), name, to.handle()));
  };
  move("counter", place);
  count(own, groups(1).workgroup(1));
  EXPECT_THAT(place.read(), ElementsAre(8));
  expect_error([&] { move("counter", longer); }, "has 4 bytes");
  expect_error([&] { move("step", place); }, "has no buffer");
}

TEST(Variable, RefusesMisuse) {
  expect_error([] { kernels().write(device(), "absent", 1); }, "no variable 'absent'; it has");
  expect_error([] { kernels().write(device(), "step", 1.0F); }, "holds 'int', not 'float'");
  expect_error([] { kernels().read<double>(device(), "totals"); }, "does not have 8 bytes");
  expect_error([] { kernels().write(device(), "totals", std::vector<double>(4)); }, "pass the end");
}

TEST(SpecializationConstant, HasADefaultAndAName) {
  const Buffer<double> x(device(), {1.0});
  power(device(), groups(1).workgroup(1), x);
  EXPECT_EQ(x.read()[0], 2.25);
  power(device(),
        groups(1)
            .workgroup(1)
            .constant("repeats", 3)
            .constant("factor", 2.0)
            .constant("negate", true),
        x);
  EXPECT_EQ(x.read()[0], -18);
}

} // namespace
