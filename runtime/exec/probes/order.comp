#version 450
#extension GL_KHR_shader_subgroup_basic : require

// No subgroup size divides it.
layout(local_size_x = 101) in;
layout(binding = 0) buffer Data { T data[]; };

void main() {
  data[gl_LocalInvocationIndex] = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
}
