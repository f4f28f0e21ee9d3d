// --check=divide.
#include "../execute.hpp"

OPTIONS("--check=divide -g");

VKCC_KERNEL void checked_division(i32 a, i32 b, i64 c, i64 *out) {
  out[0] = a / b;
  out[1] = a % c;
}
TEST(checked_division) {
  LAUNCH(checked_division, 1, 1).fails("divide.cpp:7")(5, 0, 1, zeros<i64>(2));
  LAUNCH(checked_division, 1, 1).fails("divide.cpp:7")(-0x7fffffff - 1, -1, 1, zeros<i64>(2));
  LAUNCH(checked_division, 1, 1).fails("divide.cpp:8")(5, 1, 0, zeros<i64>(2));
  LAUNCH(checked_division, 1, 1)(-50, 7, 9, zeros<i64>(2));
}
