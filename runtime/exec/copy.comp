#version 450
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_8bit_storage : require
// Copies rows, in units of T. The build defines that, its SIZE, and the VALUE that holds one.

layout(local_size_x = 128) in;
layout(buffer_reference, buffer_reference_align = SIZE, std430) buffer Unit { T value; };
layout(push_constant) uniform Arguments {
  layout(offset = 32) uvec2 to;
  uvec2 from;
  uint to_pitch, from_pitch, units_in_row, units;
};

Unit place(uvec2 start, uint pitch, uint index) {
  uint row = index < units_in_row ? 0 : index / units_in_row, low, high, first_carry, second_carry;
  umulExtended(row, pitch, high, low);
  low = uaddCarry(low, (index - row * units_in_row) * SIZE, first_carry);
  low = uaddCarry(low, start.x, second_carry);
  return Unit(uvec2(low, start.y + high + first_carry + second_carry));
}

// All the loads come first, so that they overlap. Those past the end take the last unit again.
void main() {
  uint first = gl_WorkGroupID.x * 1024 + gl_LocalInvocationID.x;
  VALUE values[8];
  for (uint i = 0; i < 8; ++i)
    values[i] = VALUE(place(from, from_pitch, min(first + 128 * i, units - 1)).value);
  for (uint i = 0; i < 8; ++i)
    if (first + 128 * i < units)
      place(to, to_pitch, first + 128 * i).value = T(values[i]);
}
