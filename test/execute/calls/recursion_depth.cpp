// The limit on recursion is adjustable, and passing it is reported.
#include "../execute.hpp"

OPTIONS("--max-recursion=200");

namespace {
u32 descend(u32 depth, u32 x) { return depth == 0 ? x : (descend(depth - 1, x * 3) ^ x) * 5 + 1; }
} // namespace

VKCC_KERNEL void deep_recursion(u32 depth, u32 *out) {
  const u32 i = vkcc::global_id(0);
  out[i] = descend(i == 5 ? depth : i, i);
}
TEST(within_the_limit) { LAUNCH(deep_recursion, 1, 8)(190, zeros<u32>(8)); }
TEST(past_the_limit) { LAUNCH(deep_recursion, 1, 8).fails("--max-recursion")(2000, zeros<u32>(8)); }
