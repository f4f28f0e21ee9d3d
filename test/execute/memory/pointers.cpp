// Pointer comparison, difference and negative offsets, and pointers in variables.
#include "../execute.hpp"

namespace {
/// `middle` has eight elements on each side.
void walk(Lane &lane, const u32 *middle) {
  const i32 a = lane.get<i32>(0) % 8;
  const i64 b = lane.get<i64>(1) % 8;
  const i8 c = i8(lane.get<i8>(3) % 8);
  const u32 *p = middle + a, *q = middle - b;
  SAME(middle[a], middle[b], middle[c], p[-1], *(q - 1), p - q, (middle - 8)[lane[4] % 16]);
  SAME(p<q, p <= q, p == q, p != middle, p> middle, q >= middle);
  u32 sum = 0;
  for (const u32 *at = middle + 7; at > p; at -= 1)
    sum = sum * 3 + *at;
  SAME(sum, reinterpret_cast<const char *>(p) - reinterpret_cast<const char *>(middle));
}
} // namespace

LANE_TEST(offsets_in_global) { walk(lane, lane.in + lane.id * Lane::inputs + 8); }

LANE_TEST(offsets_in_private) {
  u32 words[16];
  for (u32 i = 0; i < 16; ++i)
    words[i] = lane[i];
  walk(lane, words + 8);
}

LANE_TEST(offsets_in_shared) {
  VKCC_SHARED u32 words[64];
  words[vkcc::local_id(0)] = lane[15];
  vkcc::barrier();
  walk(lane, words + 8 + lane[14] % 48);
}

VKCC_KERNEL void before_the_argument(const u32 *end, u32 *out) {
  out[vkcc::global_id(0)] = end[-1 - i32(vkcc::global_id(0))];
}
TEST(before_the_argument) {
  LAUNCH(before_the_argument, 1, 64)(noise<u32>(80) + 70, zeros<u32>(64));
}

struct Odd {
  u8 bytes[3];
};
VKCC_KERNEL void each_size_backwards(const u8 *a, const u16 *b, const u64 *c, const Odd *d,
                                     u64 *out) {
  const i32 i = 8 - i32(vkcc::global_id(0));
  out[8 - i] = a[i] + a[2 * i + 1] + b[i] + b[i - 1] + c[i] + d[i].bytes[1] + b[-1] + a[-3];
}
TEST(each_size_backwards) {
  const u8 *a = noise<u8>(100) + 61;
  const u16 *b = noise<u16>(64) + 41;
  const u64 *c = noise<u64>(64) + 40;
  const Odd *d = noise<Odd>(64) + 41;
  LAUNCH(each_size_backwards, 1, 32)(a, b, c, d, zeros<u64>(32));
}

/// The index is negative until the constant is added.
VKCC_KERNEL void from_minus_one(const u32 *in, u32 *out, i32 first) {
  const i32 i = first + i32(vkcc::global_id(0));
  out[i + 1] = (in + i + 1)[0] + in[i + 2];
}
TEST(from_minus_one) {
  const u32 *in = noise<u32>(40);
  LAUNCH(from_minus_one, 1, 32)(in, zeros<u32>(32), -1);
}

LANE_TEST(arrays_of_pointers) {
  u32 a = 1, b = 2, c[2] = {3, 4};
  u32 *table[] = {&a, &b, c, c + 1, nullptr};
  u32 **entry = table + lane[0] % 5;
  if (*entry)
    **entry += 10;
  *entry = &b;
  if (u32 *other = table[lane[1] % 5])
    *other *= 3;
  SAME(a, b, c[0], c[1], table[lane[2] % 5] == &b);
}

LANE_TEST(private_linked_list) {
  struct Node {
    u32 value;
    Node *next;
  } nodes[6], *head = nullptr;
  for (u32 i = 0; i < 6; ++i) {
    Node **link = &head;
    while (*link && (*link)->value < lane[i])
      link = &(*link)->next;
    nodes[i] = {lane[i], *link};
    *link = &nodes[i];
  }
  for (const Node *node = head; node; node = node->next)
    SAME(node->value, node - nodes);
}

LANE_TEST(pointers_as_integers) {
  alignas(16) u32 words[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  const u64 address = reinterpret_cast<u64>(words + lane[0] % 8);
  SAME(address % 16, *reinterpret_cast<u32 *>(address & ~u64(15)));
  const u64 global = reinterpret_cast<u64>(lane.in);
  SAME(*reinterpret_cast<const u32 *>(global + 4 * (lane[1] % 100)));
}
