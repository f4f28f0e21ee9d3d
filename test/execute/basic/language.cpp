// Templates, lambdas, classes and other everyday C++.
#include "../execute.hpp"

namespace {
template <class T, int N> struct Vector {
  T parts[N];
  Vector operator+(const Vector &other) const {
    Vector sum;
    for (int i = 0; i < N; ++i)
      sum.parts[i] = parts[i] + other.parts[i];
    return sum;
  }
  T *begin() { return parts; }
  T *end() { return parts + N; }
};

template <class F> u32 twice(F function, u32 x) { return function(function(x)); }
template <class... Ts> u32 mix(Ts... values) { return (0U ^ ... ^ u32(values)); }

struct Tracer {
  u32 &log;
  u32 digit;
  Tracer(u32 &log, u32 digit) : log(log), digit(digit) { log = log * 10 + digit; }
  ~Tracer() { log = log * 10 + digit + 5; }
};

void trace(u32 &log, u32 choice) {
  const Tracer outer(log, 1);
  for (u32 i = 0; i < 2; ++i) {
    const Tracer inner(log, 2);
    if (choice == i)
      return;
    if (choice == 2)
      break;
  }
  const Tracer last(log, 3);
}

struct Left {
  u32 left = 1;
};
struct Right {
  u16 right = 2;
};
struct Both : Left, Right {
  u32 first = 3, second = 4;
};
} // namespace

LANE_TEST(templates_and_operators) {
  const Vector<u32, 3> a{{lane[0], lane[1], lane[2]}}, b{{1, lane[3], 3}};
  for (const u32 part : a + b)
    SAME(part);
  const auto [x, y, z] = a.parts;
  SAME(mix(x, u8(y), i16(z)));
}

LANE_TEST(lambdas) {
  u32 calls = 0;
  const u32 step = lane[0];
  SAME(twice([&calls, step](auto x) { return x * 3 + step + ++calls; }, lane[1]));
  auto counter = [n = lane[2]]() mutable { return n++; };
  counter();
  SAME(calls, counter());
}

LANE_TEST(destructors) {
  u32 log = 0;
  trace(log, lane.id % 4);
  SAME(log);
}

LANE_TEST(bases_and_member_pointers) {
  Both both;
  Right *right = lane.id % 3 != 0 ? &both : nullptr;
  if (auto *whole = static_cast<Both *>(right))
    whole->right = lane.get<u16>(0);
  u32 Both::*member = lane.id % 2 != 0 ? &Both::first : &Both::second;
  both.*member = lane[1];
  SAME(both.left, both.right, both.first, both.second);
}
