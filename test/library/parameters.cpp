#include "parameters.vkcc.hpp"
#include "support.hpp"

#include <numeric>

namespace {

using namespace parameters_kernels;
using testing::ElementsAre;
using vkcc::Buffer, vkcc::from_identity, vkcc::groups, vkcc::local;

TEST(Reduction, CombinesInEveryShape) {
  const auto values = random_values<short>(500);
  const Buffer<int> in(device(), std::vector<int>(values.begin(), values.end()));
  int total = 0;
  long bits = 0;
  unsigned all = 1;
  std::vector<unsigned> counts(4);
  for (const int x : values) {
    total += x;
    bits ^= x * (1L << 30);
    all *= x | 1;
    ++counts[x & 3];
  }
  const Buffer<int> sum(device(), {1000});
  const Buffer<float> top(device(), {1e9F});
  const Buffer<double> mean(device(), 1);
  const Buffer<long> parity(device(), 1);
  const Buffer<unsigned> product(device(), 1), bins(device(), 4);
  int launches = 0;
  for (const auto [x, y, z] : {std::array{1, 1, 1}, {7, 1, 1}, {37, 1, 1}, {5, 9, 1}, {3, 2, 7}}) {
    statistics(device(), groups(3).workgroup(x, y, z), in, sum, from_identity(top),
               from_identity(mean), from_identity(parity), from_identity(product),
               from_identity(bins));
    EXPECT_EQ(sum.read()[0], 1000 + ++launches * total);
    EXPECT_EQ(top.read()[0], std::ranges::max(values));
    EXPECT_EQ(mean.read()[0], total / 1024.0);
    EXPECT_EQ(parity.read()[0], bits);
    EXPECT_EQ(product.read()[0], all);
    EXPECT_EQ(bins.read(), counts);
  }
}

TEST(Reduction, TakesSmallAndLargeTypes) {
  const Buffer<unsigned char> any(device(), {9, 0x80, 9});
  const Buffer<int> all(device(), 1);
  const Buffer<Interval> hull(device(), {Interval{5, 5, 0}});
  masks(device(), groups(1).workgroup(50), any.view(1, 1), from_identity(all), hull);
  EXPECT_THAT(any.read(), ElementsAre(9, 0x9f, 9));
  EXPECT_EQ(all.read()[0], -64);
  EXPECT_EQ(hull.read()[0], (Interval{1, 49, 17}));

  expect_error([&] { masks(device(), groups(1), any, all.view(1), hull); }, "at least one element");
  const vkcc::Kernel untyped = embedded_module().kernel("masks");
  expect_error([&] { untyped(device(), groups(1), any, all, from_identity(hull)); },
               "no reduction with a known identity");
}

TEST(LocalAccessor, SeveralLieApart) {
  const Buffer<float> in(device(), {0, 1, 2, 3, 4, 5});
  const Buffer<double> out(device(), 6);
  const vkcc::Grid grid = groups(1).workgroup(3, 2).shared(24);
  transpose(device(), grid, in, out, local(6), local(2, 3), local(2, 2, 3));
  EXPECT_THAT(out.read(), ElementsAre(1013, 1016, 1014, 1017, 1015, 1018));

  expect_error(
      [&] { transpose(device(), grid, in, out, local(6), local(900, 900), local(2, 2, 3)); },
      "bytes of shared memory pass the device's limit");
  const vkcc::Kernel untyped = embedded_module().kernel("transpose");
  expect_error([&] { untyped(device(), grid, in, out, local(6), local(6), local(2, 2, 3)); },
               "takes 2 extents");
}

TEST(Pointers, MayOverlapOrBeUnaligned) {
  const Buffer<int> a(device(), {1, 2, 3, 4, 5, 6, 7, 8}), b(device(), 8);
  const vkcc::Grid one = groups(1).workgroup(1);
  add_one(device(), one, a, b);
  add_one(device(), one, a.view(1), b.view(3));
  EXPECT_THAT(b.read(), ElementsAre(2, 3, 4, 3, 4, 5, 6, 0));
  add_one(device(), one, b, b.view(1));
  EXPECT_THAT(b.read(), ElementsAre(2, 3, 4, 5, 6, 5, 6, 0));
}

} // namespace
