// Each shape of texture, with each address mode and filter, in both kinds of coordinates.
// RUN: vkcc-nvcc %s -o %t && %t
// RUN: env VKCC_DISABLE=float64,int64,storage8,storage16 %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
// RUN: %if lavapipe26 %{ %lavapipe26 env VKCC_DISABLE=samplers %t %}
// RUN: %if swiftshader %{ %swiftshader %t %}
#include "Inputs/sampling.h"

template <class Fetch> void test(const char *name, cudaExtent extent, unsigned flags, Fetch fetch) {
  const cudaArray_t array = make_array<float2>(extent, flags);
  model::Texture shape{{fill(array)}};
  shape.is_cube = flags & cudaArrayCubemap;
  shape.axes = extent.height == 0 ? 1 : extent.depth == 0 || flags != 0 ? 2 : 3;
  for_each_mode(name, shape, [&](const model::Texture &wanted) {
    compare(wanted, make_texture(over(array), modes_of(wanted)), fetch,
            [&](const Probe &p) { return wanted.fetch(vector_of(p.at), p.layer); });
  });
  OK(cudaFreeArray(array));
}

#define FETCH(...) [] __device__(cudaTextureObject_t t, Probe p) { return __VA_ARGS__; }

const auto plane = FETCH(tex2D<float2>(t, p.at.x, p.at.y));

void pitched() {
  const cudaArray_t array = make_array<float2>({7, 5, 0});
  const model::Texture shape{{fill(array)}};
  float2 *rows = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&rows, &pitch, 7 * sizeof(float2), 5));
  OK(cudaMemcpy2DFromArray(rows, pitch, array, 0, 0, 7 * sizeof(float2), 5, cudaMemcpyDefault));
  for_each_mode("pitched", shape, [&](const model::Texture &wanted) {
    compare(wanted, make_texture(over(rows, 7, 5, pitch), modes_of(wanted)), plane,
            [&](const Probe &p) { return wanted.fetch(vector_of(p.at), 0); });
  });
}

void gather() {
  const cudaArray_t array = make_array<float2>({6, 5, 0}, cudaArrayTextureGather);
  for_each_mode("gather", {{fill(array)}}, [&](const model::Texture &wanted) {
    compare(wanted, make_texture(over(array), modes_of(wanted)),
            FETCH(tex2Dgather<float4>(t, p.at.x, p.at.y, p.layer & 1)),
            [&](const Probe &p) { return wanted.gather(vector_of(p.at), p.layer & 1); });
  });
}

__global__ void at_odd_places(cudaTextureObject_t texture, const float *places, float *out) {
  tex1D(&out[threadIdx.x], texture, places[threadIdx.x]);
}

/// No coordinate leads outside the memory, and a NaN counts as 0.
void odd_places() {
  const cudaArray_t array = make_array<float>({4, 0, 0});
  const float values[] = {1, 2, 3, 4};
  upload(array, values);
  float *places = on_device<float>({NAN, INFINITY, -INFINITY, 1e30f, -1e30f, -1e-20f, 1, 0});
  const auto read = [&](cudaTextureAddressMode mode, cudaTextureFilterMode filter) {
    cudaTextureDesc modes{{mode}, filter};
    modes.normalizedCoords = 1;
    float *out = zeros<float>(8);
    at_odd_places<<<1, 8>>>(make_texture(over(array), modes), places, out);
    return to_host(out, 8);
  };
  using Floats = std::vector<float>;
  CHECK(read(cudaAddressModeClamp, cudaFilterModePoint) == (Floats{1, 4, 1, 4, 1, 1, 4, 1}));
  CHECK(read(cudaAddressModeClamp, cudaFilterModeLinear) == (Floats{1, 4, 1, 4, 1, 1, 4, 1}));
  CHECK(read(cudaAddressModeBorder, cudaFilterModePoint) == (Floats{1, 0, 0, 0, 0, 0, 0, 1}));
  CHECK(read(cudaAddressModeWrap, cudaFilterModePoint) == (Floats{1, 1, 1, 1, 1, 4, 1, 1}));
  CHECK(read(cudaAddressModeWrap, cudaFilterModeLinear) == Floats(8, 2.5));
  CHECK(read(cudaAddressModeMirror, cudaFilterModePoint) == (Floats{1, 1, 1, 1, 1, 1, 4, 1}));
}

int main() {
  test("1-D", {7, 0, 0}, 0, FETCH(tex1D<float2>(t, p.at.x)));
  test("2-D", {7, 5, 0}, 0, plane);
  test("one texel", {1, 1, 0}, 0, plane);
  test("3-D", {5, 3, 6}, 0, FETCH(tex3D<float2>(t, p.at.x, p.at.y, p.at.z)));
  test("1-D layered", {5, 0, 3}, cudaArrayLayered, FETCH(tex1DLayered<float2>(t, p.at.x, p.layer)));
  test("2-D layered", {3, 4, 3}, cudaArrayLayered,
       FETCH(tex2DLayered<float2>(t, p.at.x, p.at.y, p.layer)));
  test("cube", {3, 3, 6}, cudaArrayCubemap, FETCH(texCubemap<float2>(t, p.at.x, p.at.y, p.at.z)));
  test("cube layered", {2, 2, 18}, cudaArrayCubemap | cudaArrayLayered,
       FETCH(texCubemapLayered<float2>(t, p.at.x, p.at.y, p.at.z, p.layer)));
  pitched();
  gather();
  odd_places();
}
