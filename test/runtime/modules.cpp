// Loading modules, finding kernels, and choosing among variants.
#include "module/spirv.hpp"
#include "seal.hpp"
#include "support.hpp"

namespace vkcc::test {
namespace {

Module from_bytes(const void *data, std::size_t size) {
  return Module(std::array{vkcc_code{data, size, "made.spv"}});
}

Module from_words(const Words &words) { return from_bytes(words.data(), words.size() * 4); }

Module wide_variants() {
  return Module::load({module_path("wide.narrow"), module_path("wide.native")});
}

TEST(Modules, RefuseMissingAndForeignFiles) {
  EXPECT_FAILURE(INVALID_MODULE, "absent.spv: No such file", load("absent"));
  EXPECT_FAILURE(INVALID_MODULE, "directory", Module::load({testing::TempDir()}));
  EXPECT_FAILURE(INVALID_MODULE, "made.spv: it is not SPIR-V", from_bytes("", 0));
  EXPECT_FAILURE(INVALID_MODULE, "no reflection", from_words({0x07230203, 0x10300, 0, 1, 0}));
}

TEST(Modules, RefuseDamage) {
  const std::string intact = contents(module_path("constants"));
  from_bytes(intact.data(), intact.size());
  // Nothing reads the checksum's id, or the padding after its text.
  const std::size_t sum = intact.find(VKCC_CHECKSUM_PREFIX);
  for (std::size_t at = 0; at < intact.size(); at += 7) {
    if (at / 4 + 1 == sum / 4 || at == intact.find('\0', sum) + 1)
      continue;
    std::string damaged = intact;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
    EXPECT_FAILURE(INVALID_MODULE, "made.spv", from_bytes(damaged.data(), damaged.size())) << at;
    EXPECT_FAILURE(INVALID_MODULE, "made.spv", from_bytes(intact.data(), at)) << at;
  }
}

TEST(Modules, RefuseANewerVersionButNotNewerFields) {
  EXPECT_FAILURE(INVALID_MODULE, "ABI version 4", from_words(seal(R"({"abi":4})")));
  EXPECT_THAT(from_words(seal(R"({"abi":1,"new":0.5,"kernels":[{"name":"k"}]})")).kernel_names(),
              ElementsAre("k"));
}

TEST(Modules, RefuseReflectionThatContradictsItself) {
  for (const std::string fields :
       {R"("types":[{"kind":"array","size":4,"stored_size":4,"element":0,"count":1}])",
        R"("types":[{"kind":"float","size":1e30}])", R"("types":[{"kind":"quaternion"}])",
        R"("kernels":[{"parameters":[{"type":5}]}])", R"("kernels":[{"pointers":[{"offset":8}]}])",
        R"("kernels":[{"arguments_size":100}])"})
    EXPECT_FAILURE(INVALID_MODULE, "damaged", from_words(seal(R"({"abi":1,)" + fields + "}")))
        << fields;
}

TEST(Modules, FindKernelsWithoutTheirNamespaces) {
  const Module module = load("basic");
  const Buffer<int> out(shared_device(), 2);
  module.kernel("only")(shared_device(), threads(1), out);
  module.kernel("right::twin")(shared_device(), threads(1), out.view(1));
  EXPECT_THAT(out.read(), ElementsAre(3, 2));
  EXPECT_FAILURE(INVALID_ARGUMENT, "left::twin, right::twin", module.kernel("twin"));
  EXPECT_FAILURE(INVALID_ARGUMENT, "no kernel 'axpy'; it has saxpy", module.kernel("axpy"));
  EXPECT_FAILURE(INVALID_ARGUMENT, "several kernels", module.kernel());
}

TEST(Modules, NameTheMissingFeatureAndStillRunTheirOtherKernels) {
  const Device device({.disable = "float64,int64"});
  const Module module = load("wide.native");
  EXPECT_FAILURE(UNSUPPORTED, "kernel 'scale' needs float64", module.kernel("scale").info(device));
  EXPECT_FAILURE(UNSUPPORTED, "--int64=narrow", module.kernel("offset").info(device));
  const Buffer<float> values(device, {3});
  module.kernel("halve")(device, threads(1), values);
  EXPECT_THAT(values.read(), ElementsAre(1.5));
}

TEST(Modules, RunTheExactVariantWhereTheyCan) {
  REQUIRE_FEATURE("float64");
  const Kernel scale = wide_variants().kernel("scale");
  EXPECT_EQ(scale.info(shared_device()).variant, 1);
  EXPECT_EQ(scale.info(shared_device()).float64, VKCC_POLICY_NATIVE);
}

TEST(Modules, WarnOnceOfNarrowedFloat64) {
  Messages messages;
  const Device device(messages.capture({.disable = "float64"}));
  const Module module = wide_variants();
  for (const char *name : {"halve", "scale", "scale", "advance"})
    module.kernel(name).info(device);
  EXPECT_THAT(messages.warnings, ElementsAre(HasSubstr("'scale' runs with float64 narrowed")));
  EXPECT_THAT(messages.notes.at(1), HasSubstr("variant 0: --float64=narrow"));
}

TEST(Modules, TakeTheConstantsThatTheyList) {
  const std::string bytes = contents(module_path("constants"));
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  abi::Reflection reflection = rt::read_reflection(words);
  const std::uint32_t element = reflection.types[reflection.kernels[0].parameters[0].type].element;
  reflection.constants = {{"size", VKCC_SPEC_FIRST_USER, element}};
  const Words code = rt::cut_kernel(words, reflection.kernels[0]);
  const Kernel kernel =
      from_words(seal(abi::to_json_text(reflection), {code.begin() + 5, code.end()}, words[3]))
          .kernel();

  const Buffer<unsigned> out(shared_device(), 4);
  kernel(shared_device(), groups(1), out);
  EXPECT_EQ(out.read()[3], 7);
  kernel(shared_device(), groups(1).constant("size", 12), out);
  EXPECT_EQ(out.read()[3], 12);
  EXPECT_FAILURE(INVALID_ARGUMENT, "no constant 'sighs'",
                 kernel(shared_device(), groups(1).constant("sighs", 12), out));
  EXPECT_FAILURE(INVALID_ARGUMENT, "-1 does not fit",
                 kernel(shared_device(), groups(1).constant("size", -1), out));
}

} // namespace
} // namespace vkcc::test
