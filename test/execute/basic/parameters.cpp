// Every kind of kernel parameter.
#include "../execute.hpp"

enum class Colour : u8 { red = 1, blue = 200 };

VKCC_KERNEL void scalar_parameters(i8 a, u16 b, bool c, i64 d, u8 e, float f, i16 g, double h,
                                   Colour colour, i64 *out) {
  const i64 all[] = {a, b, c, d, e, i64(f * 4), g, i64(h * 8), i64(colour)};
  out[vkcc::global_id(0)] = all[vkcc::global_id(0)];
}
TEST(scalar_parameters) {
  LAUNCH(scalar_parameters, 1, 9)(-5, 65000, true, -0x123456789a, 250, 1.25F, -300, 1e10 + 0.125,
                                  Colour::blue, zeros<i64>(9));
}

struct Strided {
  const u32 *data;
  u16 stride;
};
struct Job {
  bool negate;
  Strided sources[2];
  u32 *out;
};

VKCC_KERNEL void pointers_in_a_struct(Job job) {
  const u32 i = vkcc::global_id(0);
  const Strided &source = job.sources[i % 2];
  const u32 value = source.data[i * source.stride];
  job.out[i] = job.negate ? -value : value;
}
TEST(pointers_in_a_struct) {
  LAUNCH(pointers_in_a_struct, 1,
         32)({true, {{noise<u32>(99), 3}, {noise<u32>(99) + 7, 2}}, zeros<u32>(32)});
}

struct Table {
  u32 entries[100];
};

VKCC_KERNEL void spilled_parameters(Table table, u32 last, u32 *out) {
  const u32 i = vkcc::global_id(0);
  table.entries[i] += last;
  out[i] = table.entries[i] ^ table.entries[99 - i];
}
TEST(spilled_parameters) { LAUNCH(spilled_parameters, 1, 64)(*noise<Table>(1), 7, zeros<u32>(64)); }

VKCC_KERNEL void optional_pointer(const u32 *maybe, u32 *out) {
  out[vkcc::global_id(0)] = maybe ? maybe[vkcc::global_id(0)] : 9;
}
TEST(optional_pointer) {
  LAUNCH(optional_pointer, 1, 8)(nullptr, zeros<u32>(8));
  LAUNCH(optional_pointer, 1, 8)(noise<u32>(8), zeros<u32>(8));
}

VKCC_KERNEL void aliased_parameters(u32 *a, u32 *b, u32 *out) {
  *a = 1;
  *b = 2;
  out[0] = *a;
  out[1] = a == b;
}
TEST(aliased_parameters) {
  u32 *both = zeros<u32>(2);
  LAUNCH(aliased_parameters, 1, 1)(both, both, zeros<u32>(2));
  LAUNCH(aliased_parameters, 1, 1)(both, both + 1, zeros<u32>(2));
}
