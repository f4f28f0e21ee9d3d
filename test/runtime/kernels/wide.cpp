// Kernels on 64-bit types, built in several modes.
#include "records.hpp"

#include <vkcc/kernel.hpp>

#include <cfloat>
#include <climits>

VKCC_KERNEL void scale(double *values, double factor) { values[vkcc::global_id(0)] *= factor; }

VKCC_KERNEL void offset(const long *in, long *out, long by) {
  const unsigned i = vkcc::global_id(0);
  out[i] = in[i] + by;
}

VKCC_KERNEL void assign(long *out, const long *in) { out[vkcc::global_id(0)] = in[2]; }

VKCC_KERNEL void advance(Particle *particles, Particle step) {
  Particle &particle = particles[vkcc::global_id(0)];
  particle.tag += step.tag;
  particle.position[0] += step.position[0];
  particle.position[1] += step.position[1];
  particle.id += step.id;
  particle.mass += step.mass;
}

VKCC_KERNEL void round_down(const double *in, double *out) {
  out[vkcc::global_id(0)] = __builtin_floor(in[vkcc::global_id(0)]);
}

VKCC_KERNEL void to_float(double *values) {
  values[vkcc::global_id(0)] = static_cast<float>(values[vkcc::global_id(0)]);
}

VKCC_KERNEL void place(Particle *particles, double x) {
  particles[vkcc::global_id(0)].position[0] = x;
}

VKCC_KERNEL void extremes(long *whole, double *real) {
  const unsigned i = vkcc::global_id(0);
  real[i] = whole[i] == LONG_MAX ? DBL_MAX : -DBL_MAX;
  whole[i] = whole[i] == LONG_MAX ? LONG_MIN : LONG_MAX;
}

VKCC_KERNEL void halve(float *values) { values[vkcc::global_id(0)] /= 2; }
