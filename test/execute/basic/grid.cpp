// The grid functions, and workgroups of every shape.
#include "../execute.hpp"

namespace {
void write_position(u32 *out) {
  using namespace vkcc;
  out += 18 * ((global_id(2) * global_size(1) + global_id(1)) * global_size(0) + global_id(0));
  for (u32 axis = 0; axis < 3; ++axis) {
    *out++ = global_id(axis);
    *out++ = local_id(axis);
    *out++ = group_id(axis);
    *out++ = local_size(axis);
    *out++ = num_groups(axis);
    *out++ = global_size(axis);
  }
}
} // namespace

VKCC_KERNEL void any_workgroup(u32 *out) { write_position(out); }
TEST(any_workgroup) {
  LAUNCH(any_workgroup, {2, 3, 2}, {5, 3, 2})(zeros<u32>(18 * 360));
  LAUNCH(any_workgroup, 3, 37)(zeros<u32>(18 * 111));
  LAUNCH(any_workgroup, {1, 4}, 1)(zeros<u32>(18 * 4));
}

VKCC_KERNEL VKCC_WORKGROUP(4, 2, 3) void fixed_workgroup(u32 *out) { write_position(out); }
TEST(fixed_workgroup) { LAUNCH(fixed_workgroup, {2, 2}, {4, 2, 3})(zeros<u32>(18 * 96)); }

VKCC_KERNEL void lane_numbers(u32 *out) {
  out += 4 * (vkcc::local_id(1) * vkcc::local_size(0) + vkcc::local_id(0));
  out[0] = vkcc::subgroup::size();
  out[1] = vkcc::subgroup::lane();
  out[2] = vkcc::subgroup::id();
  out[3] = vkcc::subgroup::count();
}
TEST(lane_numbers) {
  LAUNCH(lane_numbers, 1, 37)(zeros<u32>(4 * 37));
  LAUNCH(lane_numbers, 1, {5, 7})(zeros<u32>(4 * 35));
}
