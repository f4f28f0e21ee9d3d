// switch: fallthrough, sparse and wide cases, and continue from inside.
#include "../execute.hpp"

LANE_TEST(switch_fallthrough) {
  u32 x = lane[0];
  switch (lane.id % 9) {
  case 0:
    x += 1;
    [[fallthrough]];
  case 5:
  case 2:
    x *= 3;
    if (x % 2 != 0)
      break;
    [[fallthrough]];
  default:
    x ^= 0xff;
    [[fallthrough]];
  case 7:
    x -= 7;
    break;
  case 3:
    return;
  }
  SAME(x);
}

LANE_TEST(continue_in_a_switch) {
  for (u32 i = 0; i < 8; ++i) {
    switch (lane[i] % 5) {
    case 0:
      continue;
    case 1:
      switch (lane[i + 1] % 3) {
      case 0:
        continue;
      case 1:
        ++i;
        break;
      default:
        SAME(100 + i);
      }
      break;
    case 2:
      SAME(200 + i);
      break;
    }
    SAME(i);
  }
}

LANE_TEST(switch_on_other_widths) {
  switch (i64(lane.id % 4 - 1) << 32 | lane.id % 3) {
  case 0:
    SAME(1);
    break;
  case 0x100000000:
    SAME(2);
    break;
  case -0x100000000 + 2:
    SAME(3);
    break;
  }
  switch (i8(lane.id * 4)) {
  case -128:
    SAME(4);
    break;
  case -4:
    SAME(5);
    break;
  }
}

LANE_TEST(switch_as_a_table) {
  const auto days = [](u32 month) {
    switch (month) {
    case 1:
      return 28;
    case 3:
    case 5:
    case 8:
    case 10:
      return 30;
    case 12:
      return 0;
    default:
      return 31;
    }
  };
  SAME(days(lane.id % 14));
}

LANE_TEST(switch_of_cheap_values) {
  u32 x = lane[0];
  float y = lane.get<float>(1);
  for (u32 i = 0; i < 3 + lane.id % 4; ++i) {
    switch (lane[i + 2] % 11) {
    case 0:
    case 9:
      x += 3;
      break;
    case 2:
      y = -y;
      break;
    case 3:
      x = x << 1 ^ i;
      y += 1;
      break;
    case 7:
      break;
    default:
      x = 5;
    }
  }
  SAME(x, y);
}

LANE_TEST(switch_that_covers_every_value) {
  u32 x = lane[1];
  switch (lane[0] % 4) {
  case 0:
    x = 'A';
    break;
  case 1:
    x -= lane.id;
    break;
  case 2:
    x = 'G';
    break;
  case 3:
    break;
  default:
    __builtin_unreachable();
  }
  SAME(x);
}
