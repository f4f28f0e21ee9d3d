// Constant tables.
#include "../execute.hpp"

namespace {
struct Unit {
  const char *name;
  u8 power;
  double factor;
};
constexpr Unit units[] = {{"metre", 1, 1.0}, {"acre", 2, 4046.86}, {"litre", 3, 0.001}};
constexpr i16 matrix[3][5] = {{1, -2, 3, -4, 5}, {}, {-32768, 32767}};

struct Crc {
  u32 entries[256] = {};
  constexpr Crc() {
    for (u32 i = 0; i < 256; ++i) {
      entries[i] = i;
      for (int bit = 0; bit < 8; ++bit)
        entries[i] = entries[i] >> 1 ^ (entries[i] % 2 * 0xedb88320);
    }
  }
};
constexpr Crc crc;

struct Ring {
  u32 value;
  const Ring *next;
};
constexpr Ring ring[3] = {{5, &ring[2]}, {6, &ring[0]}, {7, &ring[1]}};
} // namespace

LANE_TEST(tables_of_numbers) {
  static const u64 wide[] = {1, 0x123456789abcdef0, ~u64(0)};
  const float weights[] = {0.25F, -1, 3.5F, 1e10F};
  SAME(matrix[lane[0] % 3][lane[1] % 5], wide[lane[2] % 3], weights[lane[3] % 4]);
  SAME(reinterpret_cast<const u8 *>(wide)[lane[4] % 24], "0123456789abcdef"[lane[5] % 16]);
  u32 sum = ~0U;
  for (u32 i = 0; i < 8; ++i)
    sum = crc.entries[(sum ^ lane[i]) % 256] ^ sum >> 8;
  SAME(sum);
}

LANE_TEST(tables_of_pointers) {
  const Unit unit = units[lane[0] % 3];
  SAME(unit.power, unit.factor);
  for (const char *letter = unit.name; *letter != 0; ++letter)
    SAME(*letter);
  const Ring *at = ring;
  for (u32 step = lane[1] % 5; step > 0; --step)
    at = at->next;
  SAME(at->value);
}
