#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_basic : require
#include "common.glsl"

void main() { data[LANE] = gl_SubgroupInvocationID; }
