// Compares fetches at random places with the model.
#pragma once

#include "support.h"

struct Probe {
  float4 at, step_x, step_y;
  int layer;
  float lod;
};

inline model::Vector vector_of(float4 v) { return {v.x, v.y, v.z}; }

/// Fills an array of float2 with random values, and returns them.
inline model::Level fill(cudaArray_t array) {
  const cudaExtent size = whole_copy(array, nullptr).extent;
  model::Level level{int(size.width), int(size.height), int(size.depth), {}};
  std::vector<float2> values(size.width * size.height * size.depth);
  for (float2 &value : values) {
    value = {uniform(-1, 1), uniform(-1, 1)};
    level.texels.push_back({value.x, value.y, 0, 1});
  }
  upload(array, values.data());
  return level;
}

inline cudaTextureDesc modes_of(const model::Texture &texture) {
  const cudaTextureAddressMode modes[] = {cudaAddressModeWrap, cudaAddressModeClamp,
                                          cudaAddressModeMirror, cudaAddressModeBorder};
  cudaTextureDesc made{};
  for (int axis = 0; axis < 3; ++axis)
    made.addressMode[axis] = modes[texture.address[axis]];
  std::copy(texture.border_color.begin(), texture.border_color.end(), made.borderColor);
  made.filterMode = texture.linear ? cudaFilterModeLinear : cudaFilterModePoint;
  made.mipmapFilterMode = texture.mip_linear ? cudaFilterModeLinear : cudaFilterModePoint;
  made.normalizedCoords = texture.normalized;
  made.seamlessCubemap = texture.seamless;
  made.mipmapLevelBias = texture.bias;
  made.minMipmapLevelClamp = texture.min_lod;
  made.maxMipmapLevelClamp = texture.max_lod;
  return made;
}

/// Inside the texture and around it. With coordinates in texels, some lie exactly on edges.
inline std::vector<Probe> probes_for(const model::Texture &texture) {
  const model::Level &level = texture.levels[0];
  std::vector<Probe> probes(256);
  for (size_t i = 0; i < probes.size(); ++i) {
    const auto along = [&](int size) {
      const float reach = i % 2 == 0 ? 0.1f : 2.2f, x = uniform(-reach, 1 + reach);
      return texture.is_cube      ? uniform(-3, 3)
             : texture.normalized ? x
             : i % 8 == 0         ? std::round(2 * x * size) / 2
                                  : x * size;
    };
    const auto step = [] {
      const float most = std::exp2(uniform(-5, 1));
      return float4{uniform(-most, most), uniform(-most, most), uniform(-most, most)};
    };
    probes[i] = {{along(level.width), along(level.height), along(level.slices)},
                 step(),
                 step(),
                 int(generator() % 5) - 1,
                 uniform(-1, 5)};
  }
  return probes;
}

template <class Fetch>
__global__ void fetch_all(Fetch fetch, cudaTextureObject_t texture, const Probe *probes,
                          decltype(fetch(texture, *probes)) *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = fetch(texture, probes[i]);
}

inline std::vector<float> channels(float2 v) { return {v.x, v.y}; }
inline std::vector<float> channels(float4 v) { return {v.x, v.y, v.z, v.w}; }

/// The tolerance is far below what a weight that is off by 1/256 would cause.
template <class Fetch, class Expected>
void compare(const model::Texture &wanted, cudaTextureObject_t texture, Fetch fetch,
             Expected expected) {
  const std::vector<Probe> probes = probes_for(wanted);
  Probe *in = on_device(probes);
  auto *out = zeros<decltype(fetch(texture, *in))>(probes.size());
  fetch_all<<<probes.size() / 64, 64>>>(fetch, texture, in, out);
  OK(cudaGetLastError());
  OK(cudaDestroyTextureObject(texture));
  const auto got = to_host(out, probes.size());
  OK(cudaFree(in));
  size_t compared = 0;
  for (size_t i = 0; i < probes.size(); ++i) {
    wanted.is_doubtful = false;
    const model::Color color = expected(probes[i]);
    const std::vector<float> values = channels(got[i]);
    compared += !wanted.is_doubtful;
    for (size_t c = 0; !wanted.is_doubtful && c < values.size(); ++c)
      if (!(std::abs(values[c] - color[c]) <= 2e-5)) {
        std::printf("%s: at %.9g %.9g %.9g, layer %d, channel %zu is %.9g and not %.9g\n",
                    context.c_str(), probes[i].at.x, probes[i].at.y, probes[i].at.z,
                    probes[i].layer, c, values[c], color[c]);
        std::exit(1);
      }
  }
  CHECK(compared > probes.size() * 3 / 4);
}

/// Calls `body` with each combination of modes. Every axis gets every address mode.
template <class Body> void for_each_mode(const char *name, model::Texture texture, Body body) {
  for (int all = 0; all < 32; ++all) {
    texture.linear = all & 1;
    texture.normalized = all & 2;
    texture.seamless = texture.is_cube && (all & 2);
    for (int axis = 0; axis < 3; ++axis)
      texture.address[axis] = model::Address((all / 4 + all / 16 * axis) % 4);
    texture.border_color =
        all == 12 || all == 13 || all == 29 ? model::Color{0.25, -3, 0, 0} : model::Color{};
    context = name + (" in mode " + std::to_string(all));
    body(texture);
  }
}
