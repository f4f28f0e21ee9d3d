#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#include "common.glsl"

void main() { atomicAdd(data[0], T(LANE) / 4); }
