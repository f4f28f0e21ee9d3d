// Virtual calls.
#include "../execute.hpp"

#include <new>
#include <typeinfo>

namespace {
struct Shape {
  virtual ~Shape() = default;
  virtual u32 area() const = 0;
  virtual u32 corners() const { return 0; }
};
struct Named {
  virtual ~Named() = default;
  virtual char initial() const { return '?'; }
};
struct Circle : Shape {
  u32 radius;
  explicit Circle(u32 radius) : radius(radius) {}
  u32 area() const override { return 3 * radius * radius; }
};
struct Square : Named, Shape {
  u32 side;
  explicit Square(u32 side) : side(side) {}
  u32 area() const override { return side * side; }
  u32 corners() const override { return 4; }
  char initial() const override { return char('a' + side % 26); }
};
struct Doubled : Shape {
  const Shape *inner;
  explicit Doubled(const Shape *inner) : inner(inner) {}
  u32 area() const override { return 2 * inner->area(); }
};

struct Root {
  u32 value = 1;
  virtual u32 get() const { return value; }
};
struct Upper : virtual Root {
  u32 upper = 20;
};
struct Lower : virtual Root {
  u32 lower = 300;
  u32 get() const override { return value + lower; }
};
struct Diamond : Upper, Lower {};
} // namespace

LANE_TEST(virtual_calls) {
  const Circle circle(lane[0]);
  const Square square(lane[1]);
  const Named nameless;
  const Shape *shapes[] = {&circle, &square};
  const Shape *shape = shapes[lane[2] % 2];
  const Named *named = lane[3] % 2 != 0 ? &square : &nameless;
  SAME(shape->area(), shape->corners(), named->initial(), typeid(*shape) == typeid(Square));
}

LANE_TEST(virtual_calls_that_nest) {
  const Circle circle(lane[0]);
  const Doubled once(&circle), twice(&once);
  const Shape *shapes[] = {&circle, &once, &twice};
  SAME(shapes[lane[1] % 3]->area());
}

LANE_TEST(objects_in_shared_memory) {
  alignas(Square) VKCC_SHARED u8 storage[64][sizeof(Square)];
  void *place = storage[vkcc::local_id(0)];
  Shape *shape = nullptr;
  if (lane[0] % 2 != 0)
    shape = new (place) Circle(lane[1]);
  else
    shape = new (place) Square(lane[1]);
  SAME(shape->area());
  shape->~Shape();
}

LANE_TEST(virtual_bases) {
  Diamond diamond;
  Upper upper;
  Upper *chosen = lane[0] % 2 != 0 ? &diamond : &upper;
  chosen->value = lane[1];
  SAME(chosen->get(), diamond.get());
}
