// Unions and bit-fields.
#include "../execute.hpp"

union Cell {
  u64 wide;
  u32 words[2];
  i16 halves[4];
  u8 bytes[8];
  float real;
};

struct Bits {
  u32 low : 3;
  i32 middle : 11;
  bool flag : 1;
  u64 wide : 41;
  i64 rest : 8;
};

struct [[gnu::packed]] OddBits {
  u32 a : 7;
  i32 b : 26;
  u64 c : 55;
};

namespace {
template <class T> void stir(T &a, T &b, u32 seed) {
  a.bytes[seed % 8] = u8(seed >> 8);
  b.halves[seed / 8 % 4] = i16(a.words[1]);
  a.wide += b.wide;
}
} // namespace

VKCC_KERNEL void union_members(Cell *cells, const u32 *seeds) {
  VKCC_SHARED Cell tile[32];
  const u32 i = vkcc::local_id(0);
  Cell mine = cells[i];
  tile[i].wide = seeds[i];
  tile[i].real = float(i);
  stir(mine, tile[i], seeds[i]);
  stir(cells[i], mine, seeds[i] >> 5);
}
TEST(union_members) { LAUNCH(union_members, 1, 32)(noise<Cell>(32), noise<u32>(32)); }

VKCC_KERNEL void bit_fields_in_buffers(Bits *bits, OddBits *odd) {
  Bits &b = bits[vkcc::global_id(0)];
  OddBits &o = odd[vkcc::global_id(0)];
  b.low += 5;
  b.flag = b.middle < 0;
  b.wide = u64(b.rest) + u64(o.c);
  o.b = b.middle * 77;
  o.c ^= u64(o.a) << 47;
}
TEST(bit_fields_in_buffers) {
  LAUNCH(bit_fields_in_buffers, 1, 40)(noise<Bits>(40), noise<OddBits>(40));
}

LANE_TEST(bit_fields_in_variables) {
  VKCC_SHARED Bits shared[64];
  Bits &bits = shared[vkcc::local_id(0)];
  Bits mine[2] = {};
  mine[lane[0] % 2].middle = lane.get<i32>(1);
  mine[lane[2] % 2].wide = lane.get<u64>(3);
  bits = mine[1];
  bits.rest = lane.get<i64>(5);
  --bits.low;
  SAME(i32(mine[0].middle), u64(mine[0].wide), u32(bits.low), i32(bits.middle), u64(bits.wide),
       i64(bits.rest));
}
