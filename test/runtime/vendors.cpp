// The runtime's choices for devices that we do not have, given what those devices report.
#include "kernels/records.hpp"
#include "support.hpp"
#include "vulkan/block.hpp"
#include "vulkan/subgroups.hpp"

namespace vkcc::test {
namespace {

constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags visible =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr std::uint64_t mib = 1 << 20;

class Vendors : public testing::Test {
protected:
  void has_memory(VkPhysicalDeviceType kind, const std::vector<VkMemoryType> &types,
                  const std::vector<std::uint64_t> &heaps) {
    context.properties.deviceType = kind;
    context.memory.memoryTypeCount = types.size();
    std::ranges::copy(types, context.memory.memoryTypes);
    for (std::size_t heap = 0; heap < heaps.size(); ++heap)
      context.memory.memoryHeaps[heap].size = heaps[heap];
  }
  std::vector<std::uint32_t> types(rt::Place place) const {
    return rt::memory_types(context, place, ~0U);
  }

  void has_subgroups(std::uint32_t reported, std::uint32_t least, std::uint32_t most) {
    context.features.emplace("full-subgroups");
    context.subgroups.subgroupSize = reported;
    context.size_control = {{}, nullptr, least, most, 64, VK_SHADER_STAGE_COMPUTE_BIT};
  }
  /// The required size, and whether subgroups are full.
  std::pair<int, bool> request(std::uint32_t lanes, std::uint32_t invocations) const {
    const rt::SubgroupRequest asked = rt::request_subgroups(context, lanes, invocations);
    return {asked.required_size, asked.full()};
  }

  rt::Context context{rt::Settings(nullptr)};
};

TEST_F(Vendors, MemoryThatTheHostReadsUncachedIsNotMapped) {
  has_memory(VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
             {{local, 0}, {visible, 1}, {local | visible, 0}, {cached, 1}},
             {512 * mib, 8192 * mib});
  EXPECT_FALSE(rt::maps_device_memory(context));
  EXPECT_THAT(types(rt::Place::device), ElementsAre(0, 1));
  EXPECT_EQ(types(rt::Place::host).front(), 3);
  EXPECT_EQ(rt::device_memory_bytes(context), 8704 * mib);
}

TEST_F(Vendors, ASmallMappableHeapDoesNotTakeAllBuffers) {
  has_memory(VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, {{local, 0}, {local | cached, 1}},
             {4096 * mib, 256 * mib});
  EXPECT_FALSE(rt::maps_device_memory(context));
  EXPECT_EQ(types(rt::Place::device).front(), 0);
}

TEST_F(Vendors, OneCachedHeapIsMapped) {
  has_memory(VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
             {{local, 0}, {local | visible, 0}, {local | cached, 0}}, {8192 * mib});
  EXPECT_TRUE(rt::maps_device_memory(context));
  EXPECT_THAT(types(rt::Place::device), ElementsAre(2));
}

TEST_F(Vendors, ACardKeepsToItsOwnMemory) {
  has_memory(VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
             {{0, 1}, {local, 0}, {visible, 1}, {cached, 1}, {local | visible, 2}},
             {8192 * mib, 16384 * mib, 256 * mib});
  EXPECT_THAT(types(rt::Place::device), ElementsAre(1));
  EXPECT_THAT(types(rt::Place::host), ElementsAre(3));
}

TEST_F(Vendors, AFullHeapGivesWayToTheHosts) {
  // The driver's own first type stands for the host's memory. It knows nothing of the other one.
  has_memory(VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, {{cached, 0}, {local, 1}}, {512 * mib, mib});
  EXPECT_THAT(types(rt::Place::device), ElementsAre(1, 0));
  EXPECT_EQ(rt::MemoryBlock(context, rt::Place::device, 2 * mib).whole.size, 2 * mib);
}

TEST_F(Vendors, WarpsGetThirtyTwoLanesWhereTheyAreOffered) {
  has_subgroups(64, 32, 64);
  EXPECT_EQ(rt::lanes_for_warps(context), 32);
  EXPECT_EQ(request(32, 96), std::pair(32, true));
  has_subgroups(64, 64, 64);
  EXPECT_EQ(rt::lanes_for_warps(context), 64);
  EXPECT_EQ(request(64, 96), std::pair(0, false));
  EXPECT_EQ(request(64, 128), std::pair(0, true));
}

TEST_F(Vendors, TheDriverChoosesTheSizeIfAnyWillDo) {
  has_subgroups(32, 8, 32);
  EXPECT_EQ(request(rt::any_lanes, 64), std::pair(0, true));
  EXPECT_EQ(request(rt::any_lanes, 48), std::pair(0, false));
  EXPECT_TRUE(rt::request_subgroups(context, rt::any_lanes, 48).flags &
              VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT);
  EXPECT_EQ(request(32, 48), std::pair(32, false));
}

TEST(BiasedAddresses, ServeAsPointersOnBothSides) {
  REQUIRE_FEATURE("addresses");
  REQUIRE_FEATURE("host-import");
  const Device device({.disable = "host-addresses"});
  const Buffer<Node> nodes(device, 2, Memory::unified);
  const Buffer<int> number(device, 1);
  Node *list = nodes.map().data();
  EXPECT_LT(reinterpret_cast<std::uintptr_t>(list), std::uint64_t{1} << 46);
  list[0].value = 4;
  list[0].next = &list[1];
  list[1].value = 2;
  load("linked").kernel("digits")(device, groups(1), nodes, number);
  EXPECT_THAT(number.read(), ElementsAre(42));
}

} // namespace
} // namespace vkcc::test
