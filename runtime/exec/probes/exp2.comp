#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
  for (uint i = LANE; i < data.length(); i += gl_WorkGroupSize.x)
    data[i] = exp2(data[i]);
}
