// Packed structs, whose fields are not aligned.
#include "../execute.hpp"

struct [[gnu::packed]] Packet {
  u8 kind;
  u32 length;
  i16 delta;
  u64 stamp;
  float weight;
  double total;
};
static_assert(sizeof(Packet) == 27);

namespace {
void update(Packet &packet, u32 seed) {
  packet.length += packet.kind + seed;
  packet.stamp ^= u64(packet.delta) << 13;
  packet.delta = i16(packet.stamp >> 50);
  packet.weight = float(packet.delta) / 4;
  packet.total = packet.weight + double(packet.length);
}
} // namespace

VKCC_KERNEL void packed_global(Packet *packets) { update(packets[vkcc::global_id(0)], 1); }
TEST(packed_global) {
  LAUNCH(packed_global, 2, 19)(reinterpret_cast<Packet *>(noise<u8>(27 * 40) + 1));
}

VKCC_KERNEL void packed_everywhere(Packet *packets, Packet first) {
  VKCC_SHARED Packet tile[32];
  const u32 i = vkcc::local_id(0);
  Packet mine[2] = {packets[i], first};
  update(mine[i % 2], i);
  tile[i] = mine[i / 2 % 2];
  update(tile[i], 3);
  vkcc::barrier();
  packets[i] = tile[31 - i];
}
TEST(packed_everywhere) { LAUNCH(packed_everywhere, 1, 32)(noise<Packet>(32), *noise<Packet>(1)); }
