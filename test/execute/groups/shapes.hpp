// What the tests of collectives share. Each kernel also checks every result against a plain loop,
// since the host runs the same library.
#pragma once

#include "../execute.hpp"

#include <vkcc/group.hpp>

/// The workgroups that each kernel runs with.
constexpr host::Extent shapes[] = {1, 7, 37, 64, {5, 9}, {3, 2, 7}};
constexpr unsigned most_invocations = 64, group_count = 2;

/// `x ↦ scale · x + offset`. Composing these is associative, and depends on the order.
struct Affine {
  u32 scale, offset;
  bool operator==(const Affine &) const = default;
};
struct Compose {
  Affine operator()(Affine first, Affine then) const {
    return {first.scale * then.scale, first.offset * then.scale + then.offset};
  }
};

/// The inputs of the members of `Group`, by their linear ids.
template <class Group> struct Members {
  Group group;
  u32 rank = static_cast<u32>(group.get_local_linear_id());
  u32 size = static_cast<u32>(group.get_local_linear_range());
  const u32 *in;
  u32 *out;

  Members(Group of, const u32 *all, u32 *results) : group(of) {
    const auto item = vkcc::this_nd_item<3>();
    const u32 own = static_cast<u32>(item.get_group_linear_id() * most_invocations +
                                     item.get_local_linear_id());
    in = all + own - rank;
    out = results + own;
  }

  /// `value(first) op ... op value(end - 1)`, after `sum`.
  template <class T, class Value, class Op> T fold(T sum, u32 end, Value value, Op op) const {
    for (u32 i = 0; i < end; ++i)
      sum = static_cast<T>(op(sum, value(i)));
    return sum;
  }
};

/// Also keeps the result, for the comparison with the host.
#define EXPECT(actual, ...)                                                                        \
  do {                                                                                             \
    const auto result = (actual);                                                                  \
    assert(result == (__VA_ARGS__));                                                               \
    *m.out = *m.out * 31 + *reinterpret_cast<const u8 *>(&result);                                 \
  } while (false)

/// Starts a function of `m`, which runs for work-groups and for sub-groups, in every shape, once
/// and then in a loop.
#define GROUP_TEST(name)                                                                           \
  template <class Group> static void check_##name(Members<Group> m);                               \
  VKCC_KERNEL void name##_of_work_group(const u32 *in, u32 *out, u32 rounds) {                     \
    for (u32 round = 0; round < rounds; ++round)                                                   \
      check_##name(Members(vkcc::this_work_group<3>(), in + round, out));                          \
  }                                                                                                \
  VKCC_KERNEL void name##_of_sub_group(const u32 *in, u32 *out, u32 rounds) {                      \
    for (u32 round = 0; round < rounds; ++round)                                                   \
      check_##name(Members(vkcc::this_sub_group(), in + round, out));                              \
  }                                                                                                \
  TEST(name) {                                                                                     \
    const u32 *in = noise<u32>(1024);                                                              \
    u32 *out = zeros<u32>(group_count * most_invocations * 130);                                   \
    for (const host::Extent shape : shapes) {                                                      \
      LAUNCH(name##_of_work_group, group_count, shape)(in, out, 3);                                \
      LAUNCH(name##_of_sub_group, group_count, shape)(in, out, 3);                                 \
    }                                                                                              \
  }                                                                                                \
  template <class Group> static void check_##name(Members<Group> m)
