#include <vkcc/context.hpp>
#include <vkcc/kernel.hpp>

#include <array>
#include <complex>

struct Point {
  float x, y, z;
};

struct Tagged {
  short tag;
};

struct Body : Tagged {
  Point at;
  std::array<int, 2> links;
  double mass;
};

struct Matrix {
  int m[2][3];
};

struct Flags {
  unsigned char low : 4, high : 4;
  int count;
};

#define COPY(name, ...)                                                                            \
  VKCC_KERNEL void name(vkcc::view<const __VA_ARGS__> in, __VA_ARGS__ *out) {                      \
    for (unsigned i = 0; i < in.size(); ++i)                                                       \
      out[i] = in[i];                                                                              \
  }
COPY(floats, float)
COPY(doubles, double)
COPY(halves, vkcc::half)
COPY(ints, int)
COPY(bools, bool)
COPY(bytes, unsigned char)
COPY(chars, char)
COPY(complexes, std::complex<float>)
COPY(points, Point)
COPY(bodies, Body)
COPY(matrices, Matrix)
COPY(flags, Flags)

VKCC_KERNEL void add_index(vkcc::view<float> x) {
  for (unsigned i = 0; i < x.size(); ++i)
    x[i] += 10 * i;
}

VKCC_KERNEL void move(Point *point, Point by) {
  *point = {point->x + by.x, point->y + by.y, point->z + by.z};
}

// With one buffer for both, `seen` gets the new value.
VKCC_KERNEL void alias(const float *read, float *written, float *seen) {
  *written += 1;
  *seen = *read;
}

VKCC_KERNEL void mixed(const double *a, float *b) { *b += *a; }
VKCC_KERNEL void both(const double *a, const float *b, float *sum) { *sum = *a + *b; }
VKCC_KERNEL void untyped(const void *in, int *out) { *out = static_cast<const int *>(in)[1]; }

VKCC_KERNEL void checked(float *x) {
  *x += 1;
  assert(*x < 0);
}
