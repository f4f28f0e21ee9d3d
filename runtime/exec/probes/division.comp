#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// A driver might multiply by the reciprocal of a constant, or of a divisor that it sees twice.
void main() {
  for (uint at = 3 * LANE; at < data.length(); at += 3 * 128) {
    precise T first = data[at] / data[at + 2], second = data[at + 1] / data[at + 2];
    precise T third = data[at] / 7;
    data[at] = first;
    data[at + 1] = second;
    data[at + 2] = third;
  }
}
