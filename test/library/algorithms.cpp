#include "algorithms.vkcc.hpp"
#include "support.hpp"

#include <vkcc/algorithms.hpp>

#include <list>
#include <numeric>
#include <random>

namespace {

using vkcc::Buffer;

const vkcc::Module &kernels() { return algorithms_kernels::embedded_module(); }

/// Around the sizes of tiles. A GPU also gets enough for several tiles in each chunk.
std::vector<std::size_t> sizes() {
  std::vector<std::size_t> all{0, 1, 100, 1664, 3711, 3712, 4097, 70'001};
  if (device().info().kind != VKCC_DEVICE_CPU)
    all.push_back(20'000'003);
  return all;
}

TEST(Reduce, KnownOperators) {
  vkcc::Reduce<unsigned> sum(device(), kernels(), "sum");
  vkcc::Reduce<double> least(device(), kernels(), "least");
  for (const std::size_t size : sizes()) {
    const auto words = random_values<unsigned>(size);
    EXPECT_EQ(sum(Buffer(device(), words), 7), std::accumulate(words.begin(), words.end(), 7U));
    const auto reals = random_values<double>(size);
    EXPECT_EQ(least(Buffer(device(), reals), 1e9), size == 0 ? 1e9 : std::ranges::min(reals));
  }
}

TEST(Reduce, KeepsTheOrder) {
  vkcc::Reduce<Affine> compose(device(), kernels(), "compose");
  const Buffer<Affine> result(device(), 1);
  for (const std::size_t size : sizes()) {
    const auto values = random_values<Affine>(size);
    compose(Buffer(device(), values), result, {3, 4});
    EXPECT_EQ(result.read()[0],
              std::accumulate(values.begin(), values.end(), Affine{3, 4}, Compose{}))
        << size;
  }
}

TEST(Reduce, Transforms) {
  vkcc::Reduce<int, short> variance(device(), kernels(), "variance");
  std::vector<short> values(5000);
  std::ranges::generate(values, [next = 0]() mutable { return static_cast<short>(next++ % 97); });
  EXPECT_EQ(
      variance(Buffer(device(), values).view(1), 0, SquaredDistance{40}),
      std::transform_reduce(values.begin() + 1, values.end(), 0, std::plus{}, SquaredDistance{40}));
}

template <class T, class Op>
void check_scans(const vkcc::Device &on, const char *name, T init, Op op) {
  vkcc::Scan<T> scan(on, kernels(), name);
  for (const std::size_t size : sizes()) {
    const auto values = random_values<T>(size);
    std::vector<T> expected(size);
    const Buffer<T> in(on, values), out(on, size);
    scan.inclusive(in, out);
    std::partial_sum(values.begin(), values.end(), expected.begin(), op);
    EXPECT_TRUE(out.read() == expected) << name << size;
    scan.exclusive(in, in, init);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), init, op);
    EXPECT_TRUE(in.read() == expected) << name << size;
  }
}

TEST(Scan, AsTheDeviceAllows) {
  check_scans(device(), "sums", 7U, std::plus{});
  check_scans(device(), "compositions", Affine{3, 4}, Compose{});
}

TEST(Scan, WithoutWaitingForOtherWorkgroups) {
  const vkcc::Device cautious({.disable = "forward-progress"});
  ASSERT_FALSE(cautious.has("forward-progress"));
  check_scans(cautious, "sums", 7U, std::plus{});
  check_scans(cautious, "compositions", Affine{3, 4}, Compose{});
}

template <class Key> void check_sorts(const char *name) {
  vkcc::Sort<Key> sort(device(), kernels(), name);
  for (const std::size_t size : sizes()) {
    auto values = random_values<Key>(size);
    const Buffer<Key> keys(device(), values);
    sort(keys);
    std::ranges::sort(values);
    EXPECT_TRUE(keys.read() == values) << size;
    sort(keys, vkcc::Order::descending);
    std::ranges::reverse(values);
    EXPECT_TRUE(keys.read() == values) << size;
  }
}

TEST(Sort, Floats) { check_sorts<float>("floats"); }
TEST(Sort, Longs) { check_sorts<long>("longs"); }

TEST(Sort, PairsAreStable) {
  vkcc::Sort<signed char, Affine> sort(device(), kernels(), "by_byte");
  const auto key_of = [](Affine value) { return static_cast<signed char>(value.offset); };
  for (const std::size_t size : sizes()) {
    auto values = random_values<Affine>(size);
    std::vector<signed char> keys(size);
    std::ranges::transform(values, keys.begin(), key_of);
    const Buffer<Affine> sorted(device(), values);
    sort(Buffer(device(), keys), sorted);
    std::list stable(values.begin(), values.end());
    stable.sort([&](const auto &a, const auto &b) { return key_of(a) < key_of(b); });
    values.assign(stable.begin(), stable.end());
    EXPECT_TRUE(sorted.read() == values) << size;
  }
}

template <class Key> void check_carried(const char *name, std::size_t longest) {
  vkcc::Sort<Key, float> sort(device(), kernels(), name);
  for (const std::size_t size : {std::size_t{1}, std::size_t{4097}, longest}) {
    std::vector<Key> keys(size);
    std::vector<float> origins(size);
    std::ranges::generate(keys, std::minstd_rand(size));
    std::iota(origins.begin(), origins.end(), 0.0F);
    const Buffer<float> sorted(device(), origins);
    sort(Buffer(device(), keys), sorted, vkcc::Order::descending);
    std::ranges::sort(origins, {},
                      [&](float origin) { return std::pair(-keys[std::size_t(origin)], origin); });
    EXPECT_TRUE(sorted.read() == origins) << size;
  }
}

/// The longest input has more than 16 slabs on a CPU.
TEST(Sort, CarriesWords) {
  check_carried<short>("by_short", 450'001);
  check_carried<long>("by_long", 10'000);
}

TEST(Algorithms, RefuseMisuse) {
  expect_error([] { vkcc::Sort<float, int>(device(), kernels(), "floats"); },
               "keys without values");
  expect_error([] { vkcc::Reduce<int>(device(), kernels(), "absent"); },
               "no kernel 'absent::fold'");
  const Buffer<float> reals(device(), 3);
  expect_error([&] { vkcc::Reduce<float>(device(), kernels(), "sum")(reals, 0); }, "4-byte floats");
  const Buffer<unsigned> words(device(), 3);
  expect_error(
      [&] { vkcc::Scan<unsigned>(device(), kernels(), "sums").inclusive(words, words.view(1)); },
      "has 2 elements, and needs 3");
}

} // namespace
