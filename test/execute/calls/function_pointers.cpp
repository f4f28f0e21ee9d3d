// Calls through pointers.
#include "../execute.hpp"

namespace {
using Binary = u32 (*)(u32, u32);
u32 add(u32 a, u32 b) { return a + b; }
u32 multiply(u32 a, u32 b) { return a * b; }
u32 smaller(u32 a, u32 b) { return a < b ? a : b; }
constexpr Binary operations[] = {add, multiply, smaller, [](u32 a, u32 b) { return a ^ b; }};

struct Counter {
  u32 count;
  void up(u32 by) { count += by; }
  void down(u32 by) { count -= by; }
};

struct Pair {
  u64 first, second;
};
Pair flipped(Pair pair, u32 *calls) {
  ++*calls;
  return {pair.second, pair.first};
}
Pair summed(Pair pair, u32 *) { return {pair.first + pair.second, 0}; }
} // namespace

LANE_TEST(table_of_functions) {
  u32 x = lane[0];
  for (u32 i = 1; i < 6; ++i)
    x = operations[lane[i] % 4](x, lane[i + 6]);
  SAME(x);
}

LANE_TEST(functions_in_variables) {
  Binary chosen[2] = {nullptr, add};
  chosen[lane[0] % 2] = lane[1] % 2 != 0 ? multiply : smaller;
  for (const Binary function : chosen)
    SAME(function ? function(lane[2], lane[3]) : 0, function == multiply);
}

LANE_TEST(functions_in_shared_memory) {
  VKCC_SHARED Binary offers[64];
  offers[vkcc::local_id(0)] = operations[lane[0] % 4];
  vkcc::barrier();
  SAME(offers[63 - vkcc::local_id(0)](lane[1], lane[2]));
}

LANE_TEST(structs_through_a_pointer) {
  u32 calls = 0;
  const Pair pair = (lane[0] % 2 != 0 ? flipped : summed)({lane.get<u64>(1), 5}, &calls);
  SAME(pair.first, pair.second, calls);
}

LANE_TEST(member_function_pointers) {
  Counter counter{lane[0]};
  void (Counter::*step)(u32) = lane[1] % 2 != 0 ? &Counter::up : &Counter::down;
  (counter.*step)(lane[2]);
  SAME(counter.count);
}
