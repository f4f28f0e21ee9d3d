// Each shape and read mode of vkcc::image.
#include <vkcc/image.hpp>
#include <vkcc/kernel.hpp>

using namespace vkcc;

VKCC_KERNEL void sample_line(image<const half2, image_shape::line> in, sampler modes,
                             const float4 *at, float2 *out) {
  const float4 p = at[global_id(0)];
  out[global_id(0)] = in.sample(modes, p.x, static_cast<int>(p.w));
}

VKCC_KERNEL void sample_plane(image<const float> in, sampler modes, const float4 *at, float *out) {
  const float4 p = at[global_id(0)];
  out[global_id(0)] = in.sample_lod(modes, {p.x, p.y}, p.z, static_cast<int>(p.w));
}

VKCC_KERNEL void sample_volume(image<const short, image_shape::volume, read_mode::normalized> in,
                               sampler modes, const float4 *at, float *out) {
  const float4 p = at[global_id(0)];
  out[global_id(0)] = in.sample_grad(modes, {p.x, p.y, p.z}, {p.w, 0, 0}, {0, 0, p.w / 2});
}

VKCC_KERNEL void sample_cube(image<const float, image_shape::cube> in, sampler modes,
                             const float4 *at, float *out) {
  const float4 p = at[global_id(0)];
  out[global_id(0)] = in.sample(modes, {p.x, p.y, p.z}, static_cast<int>(p.w));
}

VKCC_KERNEL void read_colors(image<const uchar4, image_shape::plane, read_mode::srgb> in,
                             float4 *out) {
  out[0] = in.load(1, 0);
  out[1] = in.sample({filter_mode::linear}, {1, 0.5F});
}

VKCC_KERNEL void read_integers(image<const char2> in, filter_mode filter, int4 *out) {
  sampler modes = sampler{filter}.with(address_mode::border);
  modes.border[1] = -7;
  const int2 inside = in.sample(modes, {1.5F, 0.5F}), outside = in.sample(modes, {2, 0});
  out[0] = {inside.x, inside.y, outside.x, outside.y};
  out[1] = in.gather(modes, {1, 1}, 1);
}

/// Makes each texel of a level the mean of four in the level above.
VKCC_KERNEL void shrink(image<float> pyramid, unsigned level) {
  const unsigned x = global_id(0), y = global_id(1);
  if (x < pyramid.width(level) && y < pyramid.height(level))
    pyramid.at(x, y, 0, level) =
        pyramid.sample_lod({filter_mode::linear}, {2.0F * x + 1, 2.0F * y + 1}, level - 1);
}
