// Choosing a device, its features, its probes, and the caches.
#include "driver.hpp"
#include "support.hpp"

namespace vkcc::test {
namespace {

bool is_debians_lavapipe(const Device &device) {
  return std::string_view(device.info().driver).starts_with("llvmpipe Mesa 22.");
}

/// Soft fma, soft rounding and precise exp2, as a kernel sees them.
std::vector<unsigned> constants_on(const Device &device) {
  const Buffer<unsigned> out(device, 4);
  load("constants").kernel()(device, groups(1), out);
  return out.view(0, 3).read();
}

/// Swaps one instruction of GLSL.std.450 for another.
auto replace_instruction(std::uint32_t right, std::uint32_t wrong) {
  return [=](std::span<std::uint32_t> words) {
    constexpr std::uint32_t op_ext_inst = 12;
    for (std::size_t at = 5; at < words.size(); at += words[at] >> 16)
      if ((words[at] & 0xffff) == op_ext_inst && words[at + 4] == right)
        words[at + 4] = wrong;
  };
}

TEST(Devices, AreChosenByIndexOrName) {
  const vkcc_device_info &best = shared_device().info();
  EXPECT_STREQ(Device({.device = std::to_string(best.index)}).info().name, best.name);
  EXPECT_STREQ(Device({.device = std::string(best.name).substr(1)}).info().name, best.name);
  EXPECT_FAILURE(NO_DEVICE, best.name, Device({.device = "abacus"}));
  EXPECT_FAILURE(NO_DEVICE, "no device matches",
                 Device({.device = std::to_string(Device::count())}));
}

TEST(Devices, RefuseUnknownOptions) {
  EXPECT_FAILURE(INVALID_ARGUMENT, "cannot disable 'float65'", Device({.disable = "float65"}));
  EXPECT_FAILURE(INVALID_ARGUMENT, "cannot override", Device({.probes = "fma32=2"}));
}

TEST(Devices, TakeAsManyQueuesAsAsked) {
  const auto queues_for = [](const vkcc_device_options &options) {
    Driver driver;
    driver.queue_families = {{.queueFlags = VK_QUEUE_COMPUTE_BIT, .queueCount = 8}};
    vkcc_device *device = nullptr;
    EXPECT_NE(vkcc_device_create(&options, &device), VKCC_SUCCESS);
    return driver.queue_count;
  };
  constexpr std::size_t size = sizeof(vkcc_device_options);
  EXPECT_EQ(queues_for({.struct_size = size}), 4);
  EXPECT_EQ(queues_for({.struct_size = size, .parallel_queues = 1}), 1);
  EXPECT_EQ(queues_for({.struct_size = size, .parallel_queues = 99}), 8);
  // A program that was built before the field existed.
  EXPECT_EQ(queues_for({.struct_size = offsetof(vkcc_device_options, parallel_queues),
                        .parallel_queues = 1}),
            4);
}

TEST(Devices, DoNotEnableADisabledFeature) {
  REQUIRE_FEATURE("float64");
  const Driver driver;
  const Device device({.disable = "float64, float-atomics"});
  EXPECT_FALSE(device.has("float64"));
  EXPECT_FALSE(driver.features.shaderFloat64);
  EXPECT_TRUE(driver.features.shaderInt64);
  EXPECT_THAT(driver.extensions, Each(testing::Ne("VK_EXT_shader_atomic_float")));
}

TEST(Devices, EnableThePortabilitySubset) {
  Driver driver;
  driver.portability = true;
  const Device device;
  EXPECT_TRUE(driver.instance_flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR);
  EXPECT_THAT(driver.extensions, testing::Contains("VK_KHR_portability_subset"));
}

TEST(Devices, PreferAQueueWithoutGraphicsIfItHasTimestamps) {
  const auto chosen = [](std::vector<VkQueueFamilyProperties> families) {
    Driver driver;
    driver.queue_families = std::move(families);
    EXPECT_THROW(Device(), Error);
    return driver.queue_family;
  };
  const auto family = [](VkQueueFlags flags, std::uint32_t timestamp_bits = 64) {
    return VkQueueFamilyProperties{flags, 1, timestamp_bits, {1, 1, 1}};
  };
  const auto both = family(VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
  const auto copies = family(VK_QUEUE_TRANSFER_BIT);
  EXPECT_EQ(chosen({both, copies, family(VK_QUEUE_COMPUTE_BIT)}), 2);
  EXPECT_EQ(chosen({copies, both, both}), 1);
  EXPECT_EQ(chosen({family(VK_QUEUE_COMPUTE_BIT, 0), both}), 1);
  EXPECT_EQ(chosen({copies, family(VK_QUEUE_COMPUTE_BIT, 0)}), 1);
}

TEST(Devices, ShareAModuleButNoBuffers) {
  const Kernel append = load("basic").kernel("append");
  const Device other;
  const Buffer<unsigned> here(shared_device(), {1});
  const Buffer<unsigned> there(other, {2});
  append(shared_device(), groups(1), here, 3);
  append(other, groups(1), there, 4);
  EXPECT_THAT(here.read(), ElementsAre(13));
  EXPECT_THAT(there.read(), ElementsAre(24));
  EXPECT_FAILURE(INVALID_ARGUMENT, "another device", append(other, groups(1), here, 5));
  EXPECT_FAILURE(INVALID_ARGUMENT, "another device", here.on(other).copy_from(there));
}

TEST(Devices, MayBeDestroyedBeforeTheirBuffers) {
  const Driver driver;
  {
    const Buffer<int> buffer(Device(), {4, 2});
    EXPECT_THAT(buffer.read(), ElementsAre(4, 2));
  }
  EXPECT_EQ(driver.live_objects, 0);
}

TEST(Devices, RefuseNullHandles) {
  vkcc_buffer *buffer = nullptr;
  EXPECT_EQ(vkcc_buffer_create(nullptr, VKCC_TYPE_BYTES, 1, 1, 0, &buffer),
            VKCC_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(vkcc_last_error(), "'device' is null");
  EXPECT_EQ(vkcc_device_create(nullptr, nullptr), VKCC_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(vkcc_launch(nullptr, nullptr, nullptr, nullptr, 1), VKCC_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(vkcc_queue_wait(nullptr), VKCC_ERROR_INVALID_ARGUMENT);
}

TEST(Probes, FireOnDebiansLavapipe) {
  if (!is_debians_lavapipe(shared_device()))
    GTEST_SKIP() << "the driver is another";
  const Device device({.cache_directory = ""});
  EXPECT_FALSE(device.info().fused_fma32);
  EXPECT_FALSE(device.info().fused_fma64);
  EXPECT_TRUE(device.info().loops_capped);
  EXPECT_TRUE(device.info().float_atomics);
  EXPECT_EQ(device.info().subgroup_size, device.info().reported_subgroup_size);
  EXPECT_EQ(constants_on(device)[0], 1);
}

TEST(Probes, FireOnWrongRounding) {
  REQUIRE_FEATURE("rounding");
  constexpr std::uint32_t round_even = 2, trunc = 3, floor = 8;
  const DeviceOptions only_rounding{
      .probes = "fma32=0,fma64=0,exp2=0,float-atomics=0,subgroup-size=0,loop-cap=1",
      .cache_directory = ""};
  EXPECT_EQ(constants_on(Device(only_rounding))[1], 0);
  for (const std::uint32_t instruction : {round_even, trunc}) {
    Driver driver;
    driver.edit_shader = replace_instruction(instruction, floor);
    const Device device(only_rounding);
    EXPECT_FALSE(device.info().exact_rounding);
    EXPECT_EQ(constants_on(device)[1], 1);
  }
}

TEST(Probes, DropFencesOnlyOnTheDriverThatIsKnownToNeedIt) {
  const auto drops_fences = [](const Device &device) {
    const Buffer<unsigned> out(device, 1);
    load("fences").kernel()(device, groups(1), out);
    return out.read()[0] != 0;
  };
  for (const char *probes : {"", "loop-cap=0", "loop-cap=1"})
    EXPECT_EQ(drops_fences(Device({.probes = probes})), is_debians_lavapipe(shared_device()));
  Driver driver;
  driver.fault = [](const std::string &call) {
    return call == "vkCreateComputePipelines" ? VK_ERROR_UNKNOWN : VK_SUCCESS;
  };
  const Device unprobed({.cache_directory = ""});
  driver.fault = nullptr;
  EXPECT_FALSE(drops_fences(unprobed));
}

TEST(Probes, RefuseFloatsOnADeviceThatRoundsOtherwise) {
  Driver driver;
  // Each sum becomes a difference.
  driver.edit_shader = [](std::span<std::uint32_t> words) {
    constexpr std::uint32_t op_f_add = 129, op_f_sub = 131;
    for (std::size_t at = 5; at < words.size(); at += words[at] >> 16)
      if ((words[at] & 0xffff) == op_f_add)
        words[at] += op_f_sub - op_f_add;
  };
  const Device device({.cache_directory = ""});
  EXPECT_FALSE(device.info().rounds_to_nearest);
  EXPECT_TRUE(shared_device().info().rounds_to_nearest);
  const Buffer<float> values(device, 1);
  EXPECT_FAILURE(UNSUPPORTED, "does not round",
                 load("basic").kernel("saxpy")(device, threads(1), 1, values, values, 1));
  const Buffer<unsigned> number(device, 1);
  load("basic").kernel("append")(device, groups(1), number, 7);
  EXPECT_THAT(number.read(), ElementsAre(7));
}

TEST(Devices, KeepDenormalsIfTheyCan) {
  REQUIRE_FEATURE("denormals");
  for (const char *probes : {"", "fma-denormals=0"}) {
    const Device device({.probes = probes});
    const Buffer<float> out(device, 9);
    load("denormals").kernel("denormals")(device, groups(1), 0x1p-140F, 0.5F, -145.0F, out);
    EXPECT_THAT(out.read(), ElementsAre(0x1p-139F, 0x3p-141F, 0x3p-141F, 0.5F + 0x1p-20F, 0x1p-139F,
                                        0x1p-70F, 0x1p-140F, 0x1p-145F, testing::FloatEq(0x1p70F)))
        << probes;
    load("denormals").kernel("chained")(device, groups(1), 0x1p-70F, 1.0F, out);
    EXPECT_EQ(out.read()[0], 1 + 0x1p-18F) << probes;
  }
}

TEST(Devices, NeedTheWorkaroundWhereFmaFlushes) {
  REQUIRE_FEATURE("denormals");
  if (!std::string_view(shared_device().info().driver).starts_with("NVIDIA"))
    GTEST_SKIP() << "only NVIDIA's driver has this fault";
  const Device device({.probes = "flushing-fma=0"});
  const Buffer<float> out(device, 9);
  load("denormals").kernel("denormals")(device, groups(1), 0x1p-140F, 0.5F, -145.0F, out);
  EXPECT_EQ(out.read()[1], 0);
}

TEST(Devices, KeepTheOrderOfSumsWhereFmaFlushes) {
  const Device device({.probes = "denormals=1,fma-denormals=0"});
  const Buffer<float> out(device, {-1.0F});
  load("denormals").kernel("ordered")(device, groups(1), 0x1p24F, 1.0F, 2.0F, 0.5F, out);
  EXPECT_THAT(out.read(), ElementsAre(0));
}

TEST(Probes, CanBeOverridden) {
  EXPECT_THAT(constants_on(Device({.probes = "fma32=1,rounding=1,exp2=1"})), ElementsAre(0, 0, 1));
  EXPECT_THAT(constants_on(Device({.disable = "fma,rounding", .probes = "exp2=0"})),
              ElementsAre(1, 1, 0));
}

TEST(Probes, ThatCannotRunSelectTheSafePathAndAreNotCached) {
  const TemporaryDirectory cache;
  Driver driver;
  driver.fault = [](const std::string &call) {
    return call == "vkCreateComputePipelines" ? VK_ERROR_UNKNOWN : VK_SUCCESS;
  };
  const Device device({.cache_directory = cache.path.c_str()});
  EXPECT_FALSE(device.has("fma") || device.has("rounding") || device.has("float-atomics"));
  EXPECT_TRUE(device.info().loops_capped);
  driver.fault = nullptr;
  EXPECT_EQ(Device({.cache_directory = cache.path.c_str()}).info().subgroup_size,
            shared_device().info().subgroup_size);
}

TEST(Caches, KeepProbesUntilTheyAreDamagedOrTheDriverChanges) {
  const std::uint32_t lanes = shared_device().info().subgroup_size;
  const TemporaryDirectory cache;
  Driver driver;
  const auto probes_run = [&] {
    driver.calls.clear();
    EXPECT_EQ(Device({.cache_directory = cache.path.c_str()}).info().subgroup_size, lanes);
    return driver.calls["vkCmdDispatch"];
  };
  const int all = probes_run();
  EXPECT_GT(all, 0);
  EXPECT_EQ(probes_run(), 0);

  const std::filesystem::path file = cache.files().at(0);
  std::string text = contents(file);
  text.back() ^= 1;
  std::ofstream(file) << text;
  EXPECT_EQ(probes_run(), all);
  EXPECT_EQ(probes_run(), 0);

  driver.edit_properties = [](auto &properties) { ++properties.driverVersion; };
  EXPECT_EQ(probes_run(), all);
}

TEST(Caches, GivePipelinesBackToTheDriverUnlessDamaged) {
  const TemporaryDirectory cache;
  Driver driver;
  driver.pipeline_data = "machine code";
  const auto seed = [&] {
    constants_on(Device({.cache_directory = cache.path.c_str()}));
    return driver.last_pipeline_seed;
  };
  EXPECT_EQ(seed(), "");
  EXPECT_THAT(seed(), testing::EndsWith("machine code"));
  for (const std::filesystem::path &file : cache.files())
    if (file.parent_path().filename() == "pipelines")
      resize_file(file, file_size(file) - 1);
  EXPECT_EQ(seed(), "");
}

TEST(Caches, NeedNotBeWritable) {
  const std::vector<unsigned> expected = constants_on(shared_device());
  const TemporaryDirectory directory;
  const std::string file = directory.path + "/file";
  std::ofstream(file) << "in the way";
  EXPECT_EQ(constants_on(Device({.cache_directory = file.c_str()})), expected);
  EXPECT_EQ(contents(file), "in the way");
}

} // namespace
} // namespace vkcc::test
