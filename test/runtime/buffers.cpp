#include "driver.hpp"
#include "kernels/records.hpp"
#include "support.hpp"

namespace vkcc::test {
namespace {

/// The parameter says whether the device passes for a card with its own memory.
class Buffers : public testing::TestWithParam<bool> {
protected:
  Device open() {
    if (GetParam())
      driver.edit_properties = [](VkPhysicalDeviceProperties &properties) {
        properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
      };
    return {};
  }

  Driver driver;
  Device device = open();
};
INSTANTIATE_TEST_SUITE_P(, Buffers, testing::Bool(),
                         [](const auto &info) { return info.param ? "Discrete" : "AsItIs"; });

TEST_P(Buffers, StartAsZeroAlsoInMemoryThatWasUsed) {
  Buffer<int>(device, 100).fill(-1);
  device.wait();
  EXPECT_THAT(Buffer<int>(device, 100).read(), Each(0));
  const Buffer<int> elsewhere(device, 100);
  EXPECT_THAT(elsewhere.on(Queue::create(device)).read(), Each(0));
}

TEST_P(Buffers, CarryDataLargerThanTheStagingMemory) {
  std::vector<unsigned> values(5'000'001);
  std::iota(values.begin(), values.end(), 1);
  EXPECT_TRUE(Buffer(device, values).read() == values);
}

TEST_P(Buffers, AreWrittenFilledAndCopiedThroughViews) {
  const Buffer<char> text(device, std::string_view("abcdefghijklm"));
  text.view(1, 2).fill('-');
  text.view(9).copy_from(text.view(2, 3));
  text.view(5).write(std::string_view("FG"));
  EXPECT_EQ(std::string(text.read().data(), 13), "a--deFGhi-dem");

  const Buffer<std::array<short, 3>> triples(device, 200'000);
  triples.view(1).fill({1, 2, 3});
  EXPECT_THAT(triples.as<short>().view(0, 6).read(), ElementsAre(0, 0, 0, 1, 2, 3));
  EXPECT_EQ(std::ranges::count(triples.read(), std::array<short, 3>{1, 2, 3}), 199'999);

  EXPECT_FAILURE(INVALID_ARGUMENT, "passes the end", text.view(10, 4));
  EXPECT_FAILURE(INVALID_ARGUMENT, "not whole elements", text.as<int>());
  EXPECT_FAILURE(INVALID_ARGUMENT, "overlap", text.view(1).copy_from(text.view(0, 2)));
  EXPECT_FAILURE(INVALID_ARGUMENT, "pass the end",
                 check(vkcc_buffer_write(nullptr, text.handle(), SIZE_MAX, "ab", 2)));
}

TEST_P(Buffers, AreMappedIfPinnedOrUnified) {
  const Buffer<unsigned> pinned(device, 2, Memory::pinned);
  const Buffer<unsigned> local(device, {0, 8});
  pinned.map()[1] = 4;
  load("basic").kernel("append")(device, groups(1), pinned.view(1), 2);
  pinned.copy_from(local.view(1));
  device.wait();
  EXPECT_THAT(pinned.map(), ElementsAre(8, 42));
  if (device.info().unified_memory)
    EXPECT_THAT(local.map(), ElementsAre(0, 8));
  else
    EXPECT_FAILURE(UNSUPPORTED, "use a pinned buffer", local.map());
}

TEST_P(Buffers, HaveOnePointerForBothSidesIfUnified) {
  REQUIRE_FEATURE("addresses");
  const Buffer<float> values(device, 3, Memory::unified), out(device, 1);
  values.map()[2] = 9;
  load("basic").kernel("last")(device, groups(1), View{values.map().data(), 3}, out);
  EXPECT_THAT(out.read(), ElementsAre(9));
}

TEST_P(Buffers, MayBeTheProgramsOwnMemory) {
  REQUIRE_FEATURE("host-import");
  std::vector<unsigned> own{1, 2, 3};
  vkcc_buffer *imported = nullptr;
  check(vkcc_buffer_import(device.handle(), &own[1], 2 * sizeof(unsigned), &imported));
  Buffer<unsigned>(imported).fill(7);
  device.wait();
  EXPECT_THAT(own, ElementsAre(1, 7, 7));
}

TEST_P(Buffers, AreCopiedByRows) {
  const Buffer<char> from(device, std::string_view("abcdefghi"));
  const Buffer<char> to(device, std::string_view("........"));
  const auto copy = [&](std::size_t rows) {
    check(vkcc_buffer_copy_rows(nullptr, to.handle(), 1, 4, from.handle(), 1, 3, 2, rows));
  };
  copy(2);
  EXPECT_EQ(std::string(to.read().data(), 8), ".bc..ef.");
  EXPECT_FAILURE(INVALID_ARGUMENT, "the end", copy(3));
}

TEST_P(Buffers, AreCopiedByKernelsWhereThatPays) {
  REQUIRE_FEATURE("addresses");
  const Device copying({.probes = "copy-kernels=1"});
  struct Shape {
    std::size_t to, to_pitch, from, from_pitch, size, rows;
  };
  std::vector<unsigned char> source(2 << 20), expected(source.size());
  for (std::size_t i = 0; i < source.size(); ++i)
    source[i] = i * 7 + i / 251;
  const Buffer from(copying, source), to(copying, expected);
  for (const Shape &shape :
       {Shape{32, 64, 16, 48, 32, 1500}, Shape{4, 12, 8, 400, 8, 2049}, Shape{3, 1031, 1, 7, 5, 17},
        Shape{70, 5000, 2, 0, 4099, 20}, Shape{16, 0, 48, 0, 1100000, 1},
        Shape{12, 0, 4, 0, 1100004, 1}, Shape{1, 0, 2, 0, 1100001, 1}}) {
    check(vkcc_buffer_copy_rows(nullptr, to.handle(), shape.to, shape.to_pitch, from.handle(),
                                shape.from, shape.from_pitch, shape.size, shape.rows));
    for (std::size_t row = 0; row < shape.rows; ++row)
      std::copy_n(&source[shape.from + row * shape.from_pitch], shape.size,
                  &expected[shape.to + row * shape.to_pitch]);
    EXPECT_TRUE(to.read() == expected) << shape.size << " bytes in " << shape.rows << " rows";
  }
}

TEST_P(Buffers, MayBeFreedWhileInUse) {
  const Kernel saxpy = load("basic").kernel("saxpy");
  const Buffer<float> sum(device, 1000);
  for (int i = 1; i <= 20; ++i)
    saxpy(device, threads(1000), 1, Buffer(device, std::vector<float>(1000, i)), sum, 1000);
  EXPECT_THAT(sum.read(), Each(210));
}

TEST_P(Buffers, MayBeEmpty) {
  const Buffer<float> none(device, std::vector<float>());
  none.fill(1);
  none.copy_from(none);
  load("basic").kernel("saxpy")(device, threads(1), 1, none, none, 0);
  EXPECT_THAT(none.read(), IsEmpty());
}

TEST(Memory, HoldsAHundredThousandBuffersInAFewAllocations) {
  Driver driver;
  const Device device;
  std::vector<Buffer<int>> buffers;
  buffers.reserve(100'000);
  for (int i = 0; i < 100'000; ++i)
    buffers.emplace_back(device, std::span(&i, 1));
  for (int i = 0; i < 100'000; i += 997)
    EXPECT_THAT(buffers[i].read(), ElementsAre(i));
  EXPECT_LE(driver.calls["vkAllocateMemory"], 8);
}

TEST(Memory, IsJoinedAgainWhenFreed) {
  Driver driver;
  const Device device;
  const Buffer<char> keeps_the_block(device, 1);
  const int allocations = driver.calls["vkAllocateMemory"];
  for (const std::size_t size : {1 << 20, 3 << 20, 12 << 20}) {
    std::vector<Buffer<char>> buffers;
    while ((buffers.size() + 1) * size <= 24 << 20)
      buffers.emplace_back(device, size);
    device.wait();
  }
  EXPECT_EQ(driver.calls["vkAllocateMemory"], allocations);
}

TEST(Memory, IsDedicatedToItsBuffer) {
  Driver driver;
  const Device device;
  const Buffer<char> small(device, 1), large(device, 20 << 20);
  EXPECT_GE(driver.dedicated_allocations, 2);
  EXPECT_EQ(driver.dedicated_allocations, driver.calls["vkAllocateMemory"]);
}

TEST(Memory, HasALimit) {
  const Device &device = shared_device();
  EXPECT_FAILURE(LIMIT, "allocation limit",
                 Buffer<char>(device, device.info().max_buffer_bytes + 1));
  EXPECT_FAILURE(LIMIT, "allocation limit", Buffer<int>(device, SIZE_MAX / 2));
}

} // namespace
} // namespace vkcc::test
