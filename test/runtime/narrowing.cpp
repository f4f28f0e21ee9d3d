// The host's side of narrowing.
#include "kernels/records.hpp"
#include "support.hpp"

#include <cfloat>
#include <climits>

namespace vkcc::test {
namespace {

class Narrowing : public testing::Test {
protected:
  Messages messages;
  Device device{messages.capture({.disable = "float64,int64"})};
  Module narrow = load("wide.narrow");
  Module exact = load("wide.emulate");
  Grid two = groups(1).workgroup(2);
};

TEST(Conversion, OfScalars) {
  const vkcc_type *type = vkcc_type_get_scalar(VKCC_TYPE_SIGNED, 8, VKCC_POLICY_NARROW);
  EXPECT_EQ(vkcc_type_get_info(type)->stored_size, 4);
  std::array<long, 3> host{INT_MIN, -1, INT_MAX};
  std::array<int, 3> stored{};
  check(vkcc_type_to_stored(type, host.data(), stored.data(), 3));
  EXPECT_THAT(stored, ElementsAre(INT_MIN, -1, INT_MAX));
  host = {};
  check(vkcc_type_to_host(type, stored.data(), host.data(), 3));
  EXPECT_THAT(host, ElementsAre(INT_MIN, -1, INT_MAX));
  ++host[2];
  EXPECT_FAILURE(OVERFLOW, "element 2 is 2147483648",
                 check(vkcc_type_to_stored(type, host.data(), stored.data(), 3)));

  type = vkcc_type_get_scalar(VKCC_TYPE_UNSIGNED, 8, VKCC_POLICY_NARROW);
  host = {UINT_MAX, -1};
  EXPECT_FAILURE(OVERFLOW, "element 1 is 18446744073709551615",
                 check(vkcc_type_to_stored(type, host.data(), stored.data(), 2)));
  type = vkcc_type_get_scalar(VKCC_TYPE_FLOAT, 8, VKCC_POLICY_EMULATE);
  EXPECT_EQ(vkcc_type_get_info(type)->stored_size, 8);
  EXPECT_EQ(vkcc_type_get_scalar(VKCC_TYPE_FLOAT, 3, VKCC_POLICY_NATIVE), nullptr);
}

TEST_F(Narrowing, ConvertsRecordsFieldByField) {
  const Kernel advance = narrow.kernel("advance");
  const vkcc_type_info &type = *vkcc_type_get_info(advance.info(device).parameters[1].type);
  EXPECT_EQ(type.size, sizeof(Particle));
  EXPECT_EQ(type.stored_size, 20);

  std::vector<Particle> particles(1024);
  for (int i = 0; i < 1024; ++i)
    particles[i] = {'a', {i + 0.5, 0.1}, -i, 2};
  const Buffer buffer(device, particles);
  advance(device, threads(1024), buffer, Particle{1, {1, 0}, -5, 0.25});
  particles = buffer.read();
  for (int i = 0; i < 1024; ++i) {
    const auto &[tag, position, id, mass] = particles[i];
    ASSERT_EQ(std::tuple(tag, position[0], position[1], id, mass),
              std::tuple('b', i + 1.5, double{0.1F}, -i - 5L, 2.25F));
  }
}

TEST_F(Narrowing, RefusesIntegersThatDoNotFit) {
  const Kernel offset = narrow.kernel("offset");
  const Buffer<long> small(device, {1, 2});
  const Buffer<long> large(device, {1, -5'000'000'000});
  EXPECT_FAILURE(OVERFLOW, "argument 'in': element 1 is -5000000000",
                 offset(device, two, large, small, 0));
  EXPECT_THAT(large.read(), ElementsAre(1, -5'000'000'000));
  EXPECT_FAILURE(OVERFLOW, "argument 'by': its value is 4294967296",
                 offset(device, two, small, small, 1L << 32));
  const Buffer<Particle> particles(device, {{}, {0, {}, 1L << 31, 0}});
  EXPECT_FAILURE(OVERFLOW, "element 1, field .id is 2147483648",
                 narrow.kernel("advance")(device, two, particles, Particle{}));
}

TEST_F(Narrowing, DoesNotCheckWhatTheKernelOnlyWrites) {
  const Buffer<long> out(device, {LONG_MAX, LONG_MIN});
  narrow.kernel("offset")(device, two, Buffer<long>(device, {1, 2}), out, -3);
  EXPECT_THAT(out.read(), ElementsAre(-2, -1));
}

TEST_F(Narrowing, KeepsIntegersThatNoKernelReadsOrWrites) {
  const Buffer<long> values(device, {-(1L << 50), 1, 2, 1L << 40});
  narrow.kernel("offset")(device, two, values.view(1, 2), values.view(1, 2), 5);
  EXPECT_THAT(values.read(), ElementsAre(-(1L << 50), 6, 7, 1L << 40));
  EXPECT_FAILURE(OVERFLOW, "element 2",
                 narrow.kernel("assign")(device, two, values, values.view(1)));
  // 0 is what the low half of the first number was already.
  narrow.kernel("offset")(device, two, Buffer<long>(device, 2), values, 0);
  EXPECT_THAT(values.read(), ElementsAre(0, 0, 7, 1L << 40));
  values.view(3).fill(4);
  narrow.kernel("offset")(device, groups(1).workgroup(4), values, values, 1);
  EXPECT_THAT(values.read(), ElementsAre(1, 1, 8, 5));
}

TEST_F(Narrowing, KeepsDoublesThatNoKernelWrites) {
  const Buffer<double> in(device, {0.1, 1700000000.25, 1e300}),
      out(device, {1e-300, 0.3, 0.7, -1e300});
  narrow.kernel("round_down")(device, two, in, out);
  EXPECT_THAT(in.read(), ElementsAre(0.1, 1700000000.25, 1e300));
  EXPECT_THAT(out.read(), ElementsAre(0, 1700000000, 0.7, -1e300));
  exact.kernel("scale")(device, two, in, 2);
  EXPECT_THAT(in.read(), ElementsAre(0.2, 3400000000.5, 1e300));
  EXPECT_THAT(messages.warnings, Each(testing::Not(HasSubstr("only a float's precision"))));
}

TEST_F(Narrowing, SeesAWriteOfTheValueThatTheOldOneRoundsTo) {
  const Buffer<double> values(device, {3.00000001, 1e-60, 0.1});
  narrow.kernel("round_down")(device, two, values, values);
  EXPECT_THAT(values.read(), ElementsAre(3, 0, 0.1));
  values.write(std::vector{0.1, 0.2});
  EXPECT_THAT(values.read(), ElementsAre(0.1, 0.2, 0.1));
  narrow.kernel("to_float")(device, two, values.view(1));
  EXPECT_THAT(values.read(), ElementsAre(0.1, double{0.2F}, double{0.1F}));
}

TEST_F(Narrowing, KeepsTheFieldsThatAKernelLeavesAlone) {
  const Buffer<Particle> particles(device,
                                   {{'a', {0.1, 0.2}, 1L << 40, 1}, {'b', {0.3, 0.4}, 7, 2}});
  narrow.kernel("place")(device, two, particles, 0.5);
  const std::vector<Particle> after = particles.read();
  EXPECT_THAT(after[0].position, ElementsAre(0.5, 0.2));
  EXPECT_THAT(after[1].position, ElementsAre(0.5, 0.4));
  EXPECT_EQ(after[0].id, 1L << 40);
}

TEST_F(Narrowing, KeepsExactValuesThroughTransfersToANarrowedBuffer) {
  const Buffer<double> values(device, 4), other(device, 2);
  narrow.kernel("scale")(device, two, values, 2);
  narrow.kernel("scale")(device, two, other, 2);
  values.view(0, 2).fill(0.1);
  values.view(2).write(std::vector{1e300, 0.7});
  other.copy_from(values.view(1, 2));
  EXPECT_THAT(other.read(), ElementsAre(0.1, 1e300));
  narrow.kernel("scale")(device, two, values, 0);
  other.copy_from(values.view(1, 2));
  EXPECT_THAT(other.read(), ElementsAre(0, 1e300));
}

TEST_F(Narrowing, GivesLimitsBackInTheir64Bits) {
  const Buffer<long> least(device, {LONG_MAX, 5});
  const Buffer<double> most(device, 2);
  narrow.kernel("extremes")(device, two, least, most);
  EXPECT_THAT(least.read(), ElementsAre(LONG_MIN, LONG_MAX));
  EXPECT_THAT(most.read(), ElementsAre(DBL_MAX, -DBL_MAX));
  EXPECT_FAILURE(OVERFLOW, "element 0", narrow.kernel("offset")(device, two, least, least, 0));
  EXPECT_FAILURE(OVERFLOW, "element 0 is 2147483647",
                 narrow.kernel("extremes")(device, two, Buffer<long>(device, {INT_MAX, 0}), most));
}

TEST_F(Narrowing, ConvertsABufferForEachModule) {
  const Buffer<long> values(device, {1, -2});
  narrow.kernel("offset")(device, two, values, values, 10);
  exact.kernel("offset")(device, two, values, values, 1L << 40);
  EXPECT_THAT(values.read(), ElementsAre((1L << 40) + 11, (1L << 40) + 8));
  exact.kernel("offset")(device, two, values, values, -(1L << 40));
  narrow.kernel("offset")(device, two, values, values, 1);
  EXPECT_THAT(values.read(), ElementsAre(12, 9));
}

TEST_F(Narrowing, WarnsWhenExactCodeReadsRoundedDoubles) {
  const Buffer<double> values(device, {0.1, 1});
  narrow.kernel("scale")(device, two, values, 2);
  exact.kernel("scale")(device, two, values, 0.1);
  EXPECT_THAT(values.read(), ElementsAre(0.2F * 0.1, 0.2));
  EXPECT_THAT(messages.warnings, testing::Contains(HasSubstr("only a float's precision")));
}

TEST_F(Narrowing, KeepsViewsWritesFillsAndCopiesInTheHostsTerms) {
  const Buffer<long> values(device, {1, 2, 3, 4, 5, 6});
  narrow.kernel("offset")(device, two, values.view(4), values.view(1), 10);
  values.view(3, 1).fill(-7);
  values.view(4).write(std::vector{-8L});
  values.view(5).copy_from(values.view(1, 1));
  values.copy_from(Buffer<long>(device, {9}));
  EXPECT_THAT(values.read(), ElementsAre(9, 15, 16, -7, -8, 15));
  EXPECT_THAT(values.as<int>().view(7, 2).read(), ElementsAre(-1, -8));
  values.write(std::vector{LONG_MIN});
  EXPECT_THAT(values.read(), ElementsAre(LONG_MIN, 15, 16, -7, -8, 15));
}

TEST_F(Narrowing, RefusesBuffersWhoseLayoutIsFixed) {
  const Kernel scale = narrow.kernel("scale");
  EXPECT_FAILURE(INVALID_ARGUMENT, "because it is raw",
                 scale(device, two, Buffer<double>(device, 2, Memory::raw), 2));
  const Buffer<double> pointed_to(device, {1, 2});
  pointed_to.address();
  EXPECT_FAILURE(INVALID_ARGUMENT, "its address was taken", scale(device, two, pointed_to, 2));

  const Buffer<double> prepared(device, {1, 2, 3});
  check(vkcc_buffer_store_as(prepared.handle(),
                             vkcc_type_get_scalar(VKCC_TYPE_FLOAT, 8, VKCC_POLICY_NARROW)));
  scale(device, two, prepared.view(1).address(), 2);
  EXPECT_THAT(prepared.read(), ElementsAre(1, 4, 6));
}

} // namespace
} // namespace vkcc::test
