// Each shape of mipmapped texture, by a level of detail and by gradients; and views of a part.
// RUN: vkcc-nvcc %s -o %t && %t
// RUN: env VKCC_DISABLE=float64,int64,storage8,storage16 %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
// RUN: %if swiftshader %{ %swiftshader %t %}
#include "Inputs/sampling.h"

cudaMipmappedArray_t make_mipmap(model::Texture &texture, cudaExtent extent, unsigned flags,
                                 unsigned levels) {
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float2>();
  cudaMipmappedArray_t mipmap = nullptr;
  OK(cudaMallocMipmappedArray(&mipmap, &channels, extent, 100, flags));
  cudaArray_t level = nullptr;
  for (unsigned i = 0; i < levels; ++i) {
    OK(cudaGetMipmappedArrayLevel(&level, mipmap, i));
    texture.levels.push_back(fill(level));
    CHECK(texture.levels[i].width == std::max<int>(extent.width >> i, 1));
    CHECK(texture.levels[i].slices == std::max<int>(extent.depth >> (flags == 0 ? i : 0), 1));
  }
  FAILS(cudaErrorInvalidValue, cudaGetMipmappedArrayLevel(&level, mipmap, levels));
  texture.normalized = true;
  texture.is_cube = flags & cudaArrayCubemap;
  texture.axes = extent.height == 0 ? 1 : extent.depth == 0 || flags != 0 ? 2 : 3;
  return mipmap;
}

template <class ByLod, class ByGradients>
void test(const char *name, cudaExtent extent, unsigned flags, unsigned levels, ByLod by_lod,
          ByGradients by_gradients) {
  model::Texture wanted;
  const cudaMipmappedArray_t mipmap = make_mipmap(wanted, extent, flags, levels);
  for (int all = 0; all < 8; ++all) {
    context = name + (" in mode " + std::to_string(all));
    wanted.linear = all & 1;
    wanted.mip_linear = all & 2;
    wanted.address.fill(model::Address((all + all / 4) % 4));
    if (all == 4) {
      wanted.bias = -0.375;
      wanted.min_lod = 0.25;
      wanted.max_lod = 1.75;
      wanted.seamless = true;
    }
    compare(wanted, make_texture(over(mipmap), modes_of(wanted)), by_lod,
            [&](const Probe &p) { return wanted.fetch_lod(vector_of(p.at), p.layer, p.lod); });
    compare(wanted, make_texture(over(mipmap), modes_of(wanted)), by_gradients,
            [&](const Probe &p) {
              return wanted.fetch_grad(vector_of(p.at), p.layer, vector_of(p.step_x),
                                       vector_of(p.step_y));
            });
  }
  OK(cudaFreeMipmappedArray(mipmap));
}

__device__ float2 xy(float4 v) { return {v.x, v.y}; }

#define FETCH(...) [] __device__(cudaTextureObject_t t, Probe p) { return __VA_ARGS__; }

void parts() {
  model::Texture whole;
  whole.linear = whole.mip_linear = true;
  const cudaMipmappedArray_t mipmap = make_mipmap(whole, {9, 12, 4}, cudaArrayLayered, 4);
  const auto plain = FETCH(tex2DLayered<float2>(t, p.at.x, p.at.y, p.layer));

  context = "no level of detail";
  compare(whole, make_texture(over(mipmap), modes_of(whole)), plain,
          [&](const Probe &p) { return whole.fetch(vector_of(p.at), p.layer); });

  context = "one level";
  cudaArray_t second = nullptr;
  OK(cudaGetMipmappedArrayLevel(&second, mipmap, 1));
  compare(whole, make_texture(over(second), modes_of(whole)), plain,
          [&](const Probe &p) { return whole.fetch(vector_of(p.at), p.layer, 1); });

  context = "a view";
  model::Texture part = whole;
  part.levels = {whole.levels[1], whole.levels[2]};
  const cudaResourceViewDesc view{cudaResViewFormatFloat2, 9, 12, 4, 1, 2, 1, 2};
  compare(part, make_texture(over(mipmap), modes_of(part), &view),
          FETCH(tex2DLayeredLod<float2>(t, p.at.x, p.at.y, p.layer, p.lod)), [&](const Probe &p) {
            return part.fetch_lod(vector_of(p.at), 1 + std::min<unsigned>(p.layer, 1), p.lod);
          });
}

int main() {
  test("1-D", {11, 0, 0}, 0, 4, FETCH(tex1DLod<float2>(t, p.at.x, p.lod)),
       FETCH(tex1DGrad<float2>(t, p.at.x, p.step_x.x, p.step_y.x)));
  test("2-D", {5, 18, 0}, 0, 5, FETCH(tex2DLod<float2>(t, p.at.x, p.at.y, p.lod)),
       FETCH(tex2DGrad<float2>(t, p.at.x, p.at.y, xy(p.step_x), xy(p.step_y))));
  test("3-D", {6, 3, 9}, 0, 4, FETCH(tex3DLod<float2>(t, p.at.x, p.at.y, p.at.z, p.lod)),
       FETCH(tex3DGrad<float2>(t, p.at.x, p.at.y, p.at.z, p.step_x, p.step_y)));
  test("1-D layered", {6, 0, 9}, cudaArrayLayered, 3,
       FETCH(tex1DLayeredLod<float2>(t, p.at.x, p.layer, p.lod)),
       FETCH(tex1DLayeredGrad<float2>(t, p.at.x, p.layer, p.step_x.x, p.step_y.x)));
  test("2-D layered", {8, 6, 3}, cudaArrayLayered, 4,
       FETCH(tex2DLayeredLod<float2>(t, p.at.x, p.at.y, p.layer, p.lod)),
       FETCH(tex2DLayeredGrad<float2>(t, p.at.x, p.at.y, p.layer, xy(p.step_x), xy(p.step_y))));
  test("cube", {6, 6, 6}, cudaArrayCubemap, 3,
       FETCH(texCubemapLod<float2>(t, p.at.x, p.at.y, p.at.z, p.lod)),
       FETCH(texCubemapGrad<float2>(t, p.at.x, p.at.y, p.at.z, p.step_x, p.step_y)));
  test(
      "cube layered", {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered, 3,
      FETCH(texCubemapLayeredLod<float2>(t, p.at.x, p.at.y, p.at.z, p.layer, p.lod)),
      FETCH(texCubemapLayeredGrad<float2>(t, p.at.x, p.at.y, p.at.z, p.layer, p.step_x, p.step_y)));
  parts();
}
