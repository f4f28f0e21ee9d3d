// The functions that read a texture object. docs/textures.md is the reference.
#pragma once
// The names are CUDA's.
// NOLINTBEGIN(*-naming, bugprone-macro-parentheses)

#include "../../detail/sampling.hpp"
#include "../texture_types.h"
#include "texture_records.hpp"

namespace vkcc::cuda {

/// A type that a fetch may return.
template <class T> struct texture_result {
  using channel = detail::channel_of<T>;
  static constexpr int count = detail::channel_count<T>;
  static constexpr bool is_float = detail::same<channel, float>;
  static_assert((detail::one_of<channel, float, int, unsigned> || detail::small_integer<channel>) &&
                    (count == 1 || count == 2 || count == 4),
                "a texture gives floats or integers of up to 32 bits, alone or in vectors of 1, 2 "
                "or 4; read a half as a float, and a double as an int2");

  static T from(const detail::texel<count> &read) {
    struct {
      channel values[count];
    } made;
    VKCC_DETAIL_UNROLL
    for (int i = 0; i < count; ++i)
      if constexpr (is_float)
        made.values[i] = detail::float_of(read.word[i]);
      else
        made.values[i] = static_cast<channel>(read.word[i]);
    return __builtin_bit_cast(T, made);
  }
};

template <int Late = 0> detail::sampled_image image_of(cudaTextureObject_t texture) {
  const auto &record = *locate<const texture_record, Late>(texture);
  return {locate<const char, Late>(record.texels), record.layout, record.format, record.modes,
          true};
}

template <class T, class Point> T fetch(cudaTextureObject_t texture, const Point &point) {
  using result = texture_result<T>;
  return result::from(detail::sample<result::count, result::is_float>(image_of(texture), point));
}

template <class T, class Point>
T fetch_lod(cudaTextureObject_t texture, const Point &point, float lod) {
  using result = texture_result<T>;
  return result::from(
      detail::sample_lod<result::count, result::is_float>(image_of(texture), point, lod));
}

template <class T, int Axes, bool Cube>
T fetch_grad(cudaTextureObject_t texture, const detail::image_point<Axes, Cube> &point,
             const float (&step_x)[Axes], const float (&step_y)[Axes]) {
  return fetch_lod<T>(texture, point, detail::lod_of(image_of(texture), point, step_x, step_y));
}

} // namespace vkcc::cuda

template <class T> T tex1Dfetch(cudaTextureObject_t texture, int x) {
  using result = vkcc::cuda::texture_result<T>;
  const vkcc::detail::sampled_image image = vkcc::cuda::image_of(texture);
  vkcc::detail::texel<result::count> read{};
  if (static_cast<unsigned>(x) < image.layout.level[0].width)
    read = vkcc::detail::read_texel<result::count, result::is_float>(image.texels, x, image.format);
  return result::from(vkcc::detail::complete_texel<result::count>(read, image.format));
}
template <class T> void tex1Dfetch(T *result, cudaTextureObject_t texture, int x) {
  *result = tex1Dfetch<T>(texture, x);
}

template <class T> T tex2Dgather(cudaTextureObject_t texture, float x, float y, int channel = 0) {
  using result = vkcc::cuda::texture_result<T>;
  static_assert(result::count == 4, "tex2Dgather gives four texels; ask for a vector of 4");
  return result::from(
      vkcc::detail::gather<result::is_float>(vkcc::cuda::image_of(texture), {{x, y}, 0}, channel));
}
template <class T>
void tex2Dgather(T *result, cudaTextureObject_t texture, float x, float y, int channel = 0) {
  *result = tex2Dgather<T>(texture, x, y, channel);
}

#define VKCC_CUDA_LIST(...) __VA_ARGS__
#define VKCC_CUDA_STEP_float(step) {step}
#define VKCC_CUDA_STEP_float2(step) {step.x, step.y}
#define VKCC_CUDA_STEP_float4(step) {step.x, step.y, step.z}

// Each function returns its result, or stores it through a first parameter.
#define VKCC_CUDA_FETCH(name, how, arguments, ...)                                                 \
  template <class T> T name(cudaTextureObject_t texture, __VA_ARGS__) {                            \
    return vkcc::cuda::how<T> arguments;                                                           \
  }                                                                                                \
  template <class T> void name(T *result, cudaTextureObject_t texture, __VA_ARGS__) {              \
    *result = vkcc::cuda::how<T> arguments;                                                        \
  }
#define VKCC_CUDA_TEXTURE(name, Step, point, ...)                                                  \
  VKCC_CUDA_FETCH(name, fetch, (texture, vkcc::detail::image_point VKCC_CUDA_LIST point),          \
                  __VA_ARGS__)                                                                     \
  VKCC_CUDA_FETCH(name##Lod, fetch_lod,                                                            \
                  (texture, vkcc::detail::image_point VKCC_CUDA_LIST point, lod), __VA_ARGS__,     \
                  float lod)                                                                       \
  VKCC_CUDA_FETCH(name##Grad, fetch_grad,                                                          \
                  (texture, vkcc::detail::image_point VKCC_CUDA_LIST point,                        \
                   VKCC_CUDA_STEP_##Step(step_x), VKCC_CUDA_STEP_##Step(step_y)),                  \
                  __VA_ARGS__, Step step_x, Step step_y)

// clang-format off
VKCC_CUDA_TEXTURE(tex1D,             float,  (<1>{{x}, 0}),                 float x)
VKCC_CUDA_TEXTURE(tex2D,             float2, (<2>{{x, y}, 0}),              float x, float y)
VKCC_CUDA_TEXTURE(tex3D,             float4, (<3>{{x, y, z}, 0}),           float x, float y, float z)
VKCC_CUDA_TEXTURE(tex1DLayered,      float,  (<1>{{x}, layer}),             float x, int layer)
VKCC_CUDA_TEXTURE(tex2DLayered,      float2, (<2>{{x, y}, layer}),          float x, float y, int layer)
VKCC_CUDA_TEXTURE(texCubemap,        float4, (<3, true>{{x, y, z}, 0}),     float x, float y, float z)
VKCC_CUDA_TEXTURE(texCubemapLayered, float4, (<3, true>{{x, y, z}, layer}), float x, float y, float z, int layer)
// clang-format on

#undef VKCC_CUDA_TEXTURE
#undef VKCC_CUDA_FETCH
#undef VKCC_CUDA_STEP_float
#undef VKCC_CUDA_STEP_float2
#undef VKCC_CUDA_STEP_float4
#undef VKCC_CUDA_LIST
// NOLINTEND(*-naming, bugprone-macro-parentheses)
