// RUN: %{equals-host}
#include "Inputs/cases.hpp"

struct Particle {
  char tag;
  double position[3];
  bool alive;
  long id;
  short charge;
};
struct Cell {
  int count;
  Particle particles[3];
  unsigned long visits;
};
struct Base {
  double weight;
  int kind;
};
struct Other {
  long key;
  double share;
};
struct Derived : Base, Other {
  double extra;
};
struct Tail : Base {
  int in_padding;
};
struct [[gnu::packed]] Packed {
  char first;
  double value;
  long count;
  short last;
};
struct alignas(32) Aligned {
  double x, y;
  alignas(16) long z;
};
struct Flags {
  double before;
  unsigned low : 3;
  long wide : 20;
  double after;
};
union Named {
  struct {
    double x, y, z;
  } by_name;
  double by_index[3];
};

struct Shape {
  long id = 7;
  virtual double area() const = 0;
};
struct Square : Other, Shape {
  double side;
  explicit Square(double side) : Other{1, 2}, side(side) {}
  double area() const override { return side * side + id + share; }
};
struct Circle : virtual Base, Shape {
  double radius;
  explicit Circle(double radius) : Base{0.5, 2}, radius(radius) {}
  double area() const override { return 3 * radius * radius + weight + kind; }
};
struct Pointed {
  double a;
  long b;
  double c;
};

static Particle make(int i) { return {char(i), {i + 0.5, i + 1.5, -2.25}, i % 2 == 0, -i, 9}; }
static double sum(Particle p) { return p.tag + p.position[0] + p.position[2] + p.alive + p.id; }
static Other *upcast(Derived *derived) { return derived; }

CASES {
  Cell cells[2] = {};
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < n; ++j)
      cells[i].particles[j] = make(3 * i + j), cells[i].visits += j;
  Cell copy = cells[n - 2];
  cells[0] = cells[n - 2];
  SAME(sum(copy.particles[n - 1]), copy.visits, cells[0].particles[n - 2].charge, copy.count);
  SAME(&cells[n - 1] - cells, &cells[1].particles[0] - &cells[1].particles[n]);
  for (const double *p = copy.particles[1].position; p != copy.particles[1].position + n; ++p)
    SAME(*p);

  Derived derived[3] = {{{1.5, 2}, {3, 4.5}, 5.5}, {{6.5, 7}, {8, 9.5}, 10.5}};
  Other sliced = derived[n - 2];
  *upcast(&derived[n - 1]) = sliced;
  SAME(sliced.key, derived[2].share, static_cast<Derived *>(upcast(&derived[n - 2]))->extra);
  Tail tails[2] = {{{1, 2}, 3}, {{4, 5}, 6}};
  static_cast<Base &>(tails[n - 3]) = tails[n - 2];
  SAME(tails[0].weight, tails[0].kind, tails[0].in_padding);

  Packed packed[3] = {{1, 2.5, -3, 4}, {5, 6.5, -7, 8}};
  packed[n - 1] = packed[n - 2];
  packed[n - 1].value += packed[n - 3].count;
  SAME(packed[2].first, packed[2].value, packed[2].count, packed[2].last);
  Aligned aligned[2] = {{1, 2, 3}, {4, 5, 6}};
  aligned[n - 3] = aligned[n - 2];
  SAME(aligned[0].y, aligned[0].z);
  Flags flags[2] = {{1.5, 5, -70000, 2.5}};
  flags[n - 2] = flags[n - 3];
  flags[n - 2].wide += n;
  SAME(flags[1].before, unsigned(flags[1].low), long(flags[1].wide), flags[1].after);
  Named named[2] = {{{1, 2, 3}}, {{4, 5, 6}}};
  SAME(named[n - 2].by_index[n - 1]);

  const Square square(n);
  const Circle circle(n);
  const Shape *shapes[] = {&square, &circle};
  SAME(shapes[n - 3]->area(), shapes[n - 2]->area());
  double Pointed::*members[] = {&Pointed::a, &Pointed::c};
  Pointed pointed{1.5, 2, 3.5};
  SAME(pointed.*members[n - 2], pointed.*members[n - 3]);
  double (Shape::*method)() const = &Shape::area;
  SAME((shapes[n - 2]->*method)());

  const long scale = -n;
  const auto lambda = [scale, copy, half = 0.5](int i) {
    return scale * half + copy.particles[i].id;
  };
  const auto [key, share] = sliced;
  SAME(lambda(n - 1), key, share);

  using Doubles = double __attribute__((ext_vector_type(4)));
  using Longs = long __attribute__((ext_vector_type(2)));
  Doubles doubles[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  Longs longs[2] = {{1, -2}, {-3, 4}};
  doubles[n - 3] += doubles[n - 2].wzyx * 0.5;
  longs[n - 3] *= longs[n - 2];
  SAME(doubles[0].x, doubles[0][n], longs[0].x / 2, longs[0].y < 0);
}
