// half, bfloat16 and the small vectors. On the host, the 16-bit types are computed in integers.
#include "../execute.hpp"

#include <vkcc/math.hpp>

using namespace vkcc;

static_assert(alignof(float4) == 16 && sizeof(float3) == 12 && alignof(uchar2) == 2);

namespace {
template <class T> void arithmetic(Lane &lane) {
  const T a = lane.get<float>(0), b = lane.get<float>(1) + 9, c = lane.get<i8>(2);
  T sum = a;
  sum += b;
  SAME(sum.bits(), (a - b).bits(), (a * b).bits(), (a / b).bits(), (-a).bits(), (a * 3).bits());
  SAME(fma(a, b, c).bits(), sqrt(b).bits(), floor(a).bits(), fabs(a).bits(), fmax(a, c).bits());
  SAME(a < c, a * 0.1F, isnan(T::from_bits(lane.get<u16>(3))), T(lane.get<double>(4)).bits());
  NEAR(1 << 16, float(exp(a)), float(log(b)), float(sin(b)), float(rsqrt(b)));
}
} // namespace

LANE_TEST(halves) { arithmetic<half>(lane); }
LANE_TEST(bfloats) { arithmetic<bfloat16>(lane); }

VKCC_KERNEL void vectors(const int4 *in, short2 *out, half *halves, half scale) {
  const auto [x, y, z, w] = in[global_id(0)];
  out[global_id(0)] = make_short2(static_cast<short>(x ^ z), static_cast<short>(y & w));
  halves[global_id(0)] = scale * (x % 100);
}
TEST(vectors) {
  LAUNCH(vectors, 1, 9)(noise<int4>(9), zeros<short2>(9), zeros<half>(9), half(1.5F));
}
