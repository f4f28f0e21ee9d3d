// One workgroup of 128 lanes over one buffer of T, which the build defines.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { T data[]; };
#define LANE gl_LocalInvocationIndex
