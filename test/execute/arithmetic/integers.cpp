// Integer operations at every width.
#include "../execute.hpp"

namespace {
/// U is unsigned and no narrower than T or int, so that its arithmetic wraps around.
template <class T, class U> void operate(Lane &lane) {
  const T a = lane.get<T>(0), b = lane.get<T>(4);
  const u32 shift = lane[8] % (8 * sizeof(T));
  SAME(T(U(a) + U(b)), T(U(a) - U(b)), T(U(a) * U(b)), T(-U(a)), T(a & b), T(a | b), T(a ^ ~b));
  SAME(T(U(a) << shift), T(a >> shift), a<b, a <= b, a == b, a> T(5), T(a < b ? a : b));
  SAME(i8(a), u16(a), i32(a), u64(a), i128(a), bool(a));
  SAME(T(a / 7), T(a % 10), T(a / 16), T(a % 8));
  const T divisor = T(b >> shift);
  if (divisor != 0 && divisor != T(-1))
    SAME(T(a / divisor), T(a % divisor));
  T sum, difference, product;
  SAME(__builtin_add_overflow(a, b, &sum), __builtin_sub_overflow(a, b, &difference),
       __builtin_mul_overflow(a, divisor, &product));
  SAME(sum, difference, product);
}
} // namespace

LANE_TEST(integers_8) {
  operate<i8, u32>(lane);
  operate<u8, u32>(lane);
}
LANE_TEST(integers_16) {
  operate<i16, u32>(lane);
  operate<u16, u32>(lane);
}
LANE_TEST(integers_32) {
  operate<i32, u32>(lane);
  operate<u32, u32>(lane);
}
LANE_TEST(integers_64) {
  operate<i64, u64>(lane);
  operate<u64, u64>(lane);
}
LANE_TEST(signed_128) { operate<i128, u128>(lane); }
LANE_TEST(unsigned_128) { operate<u128, u128>(lane); }
