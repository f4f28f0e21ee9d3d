// Lanes are together where the source says that they are.
#include "../execute.hpp"

namespace {
u32 everyone() {
  return company([](u32) { return true; });
}

u32 first_multiple(u32 id) {
  for (u32 i = 1; i < 5; ++i)
    if ((id + i) % 4 == 0)
      return i;
  return 0;
}
} // namespace

LANE_TEST(together_in_and_after_branches) {
  if (lane.id % 3 == 0) {
    SAME(company([](u32 id) { return id % 3 == 0; }));
  } else {
    if (lane.id % 2 == 0)
      SAME(company([](u32 id) { return id % 3 != 0 && id % 2 == 0; }));
    SAME(company([](u32 id) { return id % 3 != 0; }));
  }
  SAME(everyone());
}

LANE_TEST(equal_branches_stay_apart) {
  u32 lanes = 0;
  if (lane.id % 2 == 0)
    lanes = company([](u32 id) { return id % 2 == 0; });
  else
    lanes = company([](u32 id) { return id % 2 != 0; });
  SAME(lanes);
}

LANE_TEST(together_between_equal_conditions) {
  const bool odd = lane.id % 2 != 0;
  if (odd)
    SAME(1);
  const u32 lanes = everyone();
  if (odd)
    SAME(2);
  SAME(lanes);
}

LANE_TEST(together_in_each_iteration) {
  for (u32 i = 0; i < lane.id % 5; ++i) {
    SAME(company([=](u32 id) { return i < id % 5; }));
    if ((lane.id + i) % 3 == 0)
      continue;
    SAME(company([=](u32 id) { return i < id % 5 && (id + i) % 3 != 0; }));
  }
  SAME(everyone());
}

LANE_TEST(apart_just_before_a_break) {
  u32 lanes = 0;
  for (u32 i = 0;; ++i) {
    if (i == lane.id % 3) {
      lanes = company([=](u32 id) { return i == id % 3; });
      break;
    }
  }
  SAME(lanes, everyone());
}

LANE_TEST(together_after_a_call_with_returns) {
  const u32 found = first_multiple(lane.id);
  SAME(found, everyone());
  if (found == 2)
    return;
  SAME(company([](u32 id) { return first_multiple(id) != 2; }));
}

LANE_TEST(together_after_a_switch) {
  switch (lane.id % 4) {
  case 0:
    SAME(company([](u32 id) { return id % 4 == 0; }));
    break;
  case 1:
    return;
  case 2:
    SAME(company([](u32 id) { return id % 4 == 2; }));
    break;
  }
  SAME(company([](u32 id) { return id % 4 != 1; }));
}

// The optimiser finds that the branch never goes on to another iteration.
LANE_TEST(apart_in_a_branch_that_always_returns) {
  for (u32 i = 0; i < 3; ++i)
    if ((lane.id + i) % 3 == 1) {
      SAME(company([=](u32 id) { return (id + i) % 3 == 1; }));
      if ((lane.id + i) % 3 == 1)
        return;
    }
}
