// What real CUDA's textures and surfaces give, for each shape, mode and format. With no argument
// the program prints its values; with one it compares them with that file.
// RUN: vkcc-nvcc %s -o %t && %t %S/Inputs/cuda.txt
// RUN: env VKCC_DISABLE=samplers %t %S/Inputs/cuda.txt
#include "Inputs/support.h"

#include <fstream>
#include <sstream>

constexpr int probes = 8;
std::ifstream recording;
int differences = 0;

void show(const std::string &name, const std::vector<float> &values, float tolerance) {
  std::ostringstream own;
  own << name << ':';
  for (const float value : values)
    own << ' ' << value;
  if (!recording.is_open())
    return void(std::puts(own.str().c_str()));
  std::string line, recorded_name;
  std::getline(recording, line);
  std::istringstream recorded(line);
  bool same = std::getline(recorded, recorded_name, ':') && recorded_name == name;
  for (const float value : values) {
    float wanted = 0;
    same &= bool(recorded >> wanted);
    // Against CUDA's documented formula, the GPU mixes in the border of a second axis.
    if (name.find("1-D border linear") == 0)
      wanted = 2 * wanted - 0.5f;
    same &= std::abs(value - wanted) <= tolerance + 1e-5f * std::abs(wanted);
  }
  if (!same)
    std::printf("CUDA gives %s\n  and vkcc %s\n", line.c_str(), own.str().c_str()), ++differences;
}

enum Shape { line, plane, volume, lines, planes, cube, cubes };
const struct {
  const char *name;
  cudaExtent extent;
  unsigned flags;
} shapes[] = {{"1-D", {8, 0, 0}, 0},
              {"2-D", {8, 8, 0}, 0},
              {"3-D", {8, 8, 8}, 0},
              {"1-D layered", {8, 0, 3}, cudaArrayLayered},
              {"2-D layered", {8, 8, 3}, cudaArrayLayered},
              {"cube", {8, 8, 6}, cudaArrayCubemap},
              {"cube layered", {8, 8, 12}, cudaArrayCubemap | cudaArrayLayered}};
const char *const address_names[] = {"wrap", "clamp", "mirror", "border"};

/// Inside the texture and around it, and never near the edge of a texel.
__device__ float3 place(float scale) {
  const int i = threadIdx.x;
  return {scale * ((i * 5 % 8 * 3 - 7) + 0.3f) / 8, scale * ((i * 3 % 8 * 2 - 3) + 0.6f) / 8,
          scale * ((i * 2 - 4) + 0.8f) / 8};
}

__global__ void fetch(Shape shape, cudaTextureObject_t t, float scale, float *out) {
  const float3 p = place(scale);
  const int layer = threadIdx.x % 2;
  out[threadIdx.x] = shape == line     ? tex1D<float>(t, p.x)
                     : shape == plane  ? tex2D<float>(t, p.x, p.y)
                     : shape == volume ? tex3D<float>(t, p.x, p.y, p.z)
                     : shape == lines  ? tex1DLayered<float>(t, p.x, threadIdx.x % 4)
                     : shape == planes ? tex2DLayered<float>(t, p.x, p.y, threadIdx.x % 4)
                     : shape == cube   ? texCubemap<float>(t, p.x, p.y, p.z)
                                       : texCubemapLayered<float>(t, p.x, p.y, p.z, layer);
}

__global__ void fetch_level(Shape shape, cudaTextureObject_t t, float *out) {
  const float3 p = place(1);
  const int layer = threadIdx.x % 2;
  const float lod = threadIdx.x * 0.625f - 0.875f;
  out[threadIdx.x] = shape == line     ? tex1DLod<float>(t, p.x, lod)
                     : shape == plane  ? tex2DLod<float>(t, p.x, p.y, lod)
                     : shape == volume ? tex3DLod<float>(t, p.x, p.y, p.z, lod)
                     : shape == lines  ? tex1DLayeredLod<float>(t, p.x, layer, lod)
                     : shape == planes ? tex2DLayeredLod<float>(t, p.x, p.y, layer, lod)
                     : shape == cube   ? texCubemapLod<float>(t, p.x, p.y, p.z, lod)
                                       : texCubemapLayeredLod<float>(t, p.x, p.y, p.z, layer, lod);
}

/// A GPU only estimates a gradient's length, so these lie along one axis.
__global__ void fetch_gradient(Shape shape, cudaTextureObject_t t, float *out) {
  const float3 p = place(1);
  const int layer = threadIdx.x % 2;
  const float step = float(1 << threadIdx.x % 5) / 16;
  out[threadIdx.x] =
      shape == line     ? tex1DGrad<float>(t, p.x, step, 0)
      : shape == plane  ? tex2DGrad<float>(t, p.x, p.y, float2{step, 0}, float2{0, step})
      : shape == volume ? tex3DGrad<float>(t, p.x, p.y, p.z, float4{step}, float4{0, step})
      : shape == lines  ? tex1DLayeredGrad<float>(t, p.x, layer, step, 0)
                        : tex2DLayeredGrad<float>(t, p.x, p.y, layer, {step, 0}, {0, step});
}

__global__ void gather(cudaTextureObject_t t, float4 *out) {
  out[threadIdx.x] = tex2Dgather<float4>(t, place(8).x, place(8).y);
}

void fill(cudaArray_t array) {
  const cudaExtent size = whole_copy(array, nullptr).extent;
  std::vector<float> values(size.width * size.height * size.depth);
  for (float &value : values)
    value = generator() % 100 / 100.0f;
  upload(array, values.data());
}

/// A weight may be off by 1/256 on each axis.
template <class Launch> void show_probes(const std::string &name, Launch launch, int each = 1) {
  float *out = zeros<float>(probes * each);
  launch(out);
  show(name, to_host(out, probes * each), 0.012f);
}

void modes(Shape shape, const cudaResourceDesc &resource, const std::string &name) {
  const bool is_cube = shape >= cube;
  for (int all = 0; all < 16; ++all) {
    const auto address = cudaTextureAddressMode(all / 4);
    cudaTextureDesc modes{{address, address, address}, cudaTextureFilterMode(all & 1)};
    modes.normalizedCoords = is_cube || (all & 2);
    modes.seamlessCubemap = is_cube && (all & 2);
    modes.borderColor[0] = 0.5f;
    const cudaTextureObject_t texture = make_texture(resource, modes);
    const char *second = !(all & 2) ? "" : is_cube ? " seamless" : " normalized";
    show_probes(name + " " + address_names[address] + (all & 1 ? " linear" : "") + second,
                [&](float *out) {
                  fetch<<<1, probes>>>(shape, texture, modes.normalizedCoords ? 1 : 8, out);
                });
  }
}

void mipmaps(Shape shape) {
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t mipmap = nullptr;
  OK(cudaMallocMipmappedArray(&mipmap, &channels, shapes[shape].extent, 4, shapes[shape].flags));
  for (unsigned i = 0; i < 4; ++i) {
    cudaArray_t level = nullptr;
    OK(cudaGetMipmappedArrayLevel(&level, mipmap, i));
    fill(level);
  }
  for (int all = 0; all < 8; ++all) {
    const auto address = shape >= cube ? cudaAddressModeClamp : cudaAddressModeWrap;
    cudaTextureDesc modes{{address, address, address}, cudaTextureFilterMode(all & 1)};
    modes.normalizedCoords = modes.disableTrilinearOptimization = 1;
    modes.mipmapFilterMode = cudaTextureFilterMode(all / 2 & 1);
    modes.mipmapLevelBias = all & 4 ? 0.25f : 0;
    modes.minMipmapLevelClamp = all & 4 ? 0.75f : 0;
    modes.maxMipmapLevelClamp = all & 4 ? 2.25f : 3;
    const cudaTextureObject_t texture = make_texture(over(mipmap), modes);
    const std::string name = shapes[shape].name + (" mipmap in mode " + std::to_string(all));
    show_probes(name, [&](float *out) { fetch_level<<<1, probes>>>(shape, texture, out); });
    if (shape < cube)
      show_probes(name + " by gradients",
                  [&](float *out) { fetch_gradient<<<1, probes>>>(shape, texture, out); });
  }
}

template <class T> __global__ void read_texel(cudaTextureObject_t t, bool linear, float4 *out) {
  const int x = threadIdx.x * 2;
  const T texel = linear ? tex1Dfetch<T>(t, x) : tex1D<T>(t, x + 0.5f);
  out[threadIdx.x] = {float(texel.x), float(texel.y), float(texel.z), float(texel.w)};
}

/// The last of the three reads lies outside.
template <class T> void format(const char *name, cudaChannelFormatKind kind, int bits, int mode) {
  for (const int count : {1, 2, 4})
    for (const bool linear : {false, true}) {
      const cudaChannelFormatDesc channels = cudaCreateChannelDesc(
          bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, kind);
      std::vector<unsigned char> bytes(64);
      for (unsigned char &byte : bytes)
        byte = kind == cudaChannelFormatKindFloat ? 0x3a + generator() % 8 : generator();
      cudaArray_t array = nullptr;
      OK(cudaMallocArray(&array, &channels, 4));
      upload(array, bytes.data());
      cudaResourceDesc memory = over(on_device(bytes), 4 * count * bits / 8);
      memory.res.linear.desc = channels;
      const cudaTextureDesc modes{
          {cudaAddressModeBorder}, cudaFilterModePoint, cudaTextureReadMode(mode != 0), mode == 2};
      float *out = zeros<float>(12);
      read_texel<T><<<1, 3>>>(make_texture(linear ? memory : over(array), modes), linear,
                              reinterpret_cast<float4 *>(out));
      show(std::to_string(count) + " " + name + " of " + std::to_string(bits) + " bits" +
               (linear ? " in memory" : ""),
           to_host(out, 12), mode == 2 ? 0.005f : 0);
    }
}

/// Each thread's place leaves the array along at most one axis.
__global__ void use_surface(Shape shape, cudaSurfaceObject_t s, cudaSurfaceBoundaryMode mode,
                            bool writes, float *out) {
  const int i = threadIdx.x, x = 4 * (i == 1 ? -1 : i == 2 ? 8 : i);
  const int y = i == 3 ? -1 : i == 4 ? 8 : 7 - i, z = i == 5 ? -1 : i == 6 ? 12 : 1;
  const float value = i + 1;
#define USE(name, ...)                                                                             \
  (writes ? name##write(value, s, __VA_ARGS__, mode) : name##read(out + i, s, __VA_ARGS__, mode))
  shape == line     ? USE(surf1D, x)
  : shape == plane  ? USE(surf2D, x, y)
  : shape == volume ? USE(surf3D, x, y, z)
  : shape == lines  ? USE(surf1DLayered, x, z)
  : shape == planes ? USE(surf2DLayered, x, y, z)
  : shape == cube   ? USE(surfCubemap, x, y, z)
                    : USE(surfCubemapLayered, x, y, z);
}

void surfaces(Shape shape) {
  const cudaArray_t array =
      make_array<float>(shapes[shape].extent, shapes[shape].flags | cudaArraySurfaceLoadStore);
  fill(array);
  const cudaSurfaceObject_t surface = make_surface(array);
  for (const bool written : {false, true}) {
    if (written)
      use_surface<<<1, probes>>>(shape, surface, cudaBoundaryModeZero, true, nullptr);
    for (const auto mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp})
      show_probes(
          shapes[shape].name + std::string(written ? " written" : "") + " surface" +
              (mode == cudaBoundaryModeClamp ? " clamp" : ""),
          [&](float *out) { use_surface<<<1, probes>>>(shape, surface, mode, false, out); });
  }
}

int main(int count, char **arguments) {
  if (count > 1)
    recording.open(arguments[1]);
  CHECK(count == 1 || recording.is_open());
  for (const Shape shape : {line, plane, volume, lines, planes, cube, cubes}) {
    const cudaArray_t array = make_array<float>(shapes[shape].extent, shapes[shape].flags);
    fill(array);
    modes(shape, over(array), shapes[shape].name);
    mipmaps(shape);
    surfaces(shape);
  }
  std::vector<float> rows(128 * 8);
  for (float &value : rows)
    value = generator() % 100 / 100.0f;
  modes(plane, over(on_device(rows), 8, 8, 512), "pitched");
  const cudaArray_t array = make_array<float>({8, 8, 0}, cudaArrayTextureGather);
  fill(array);
  const cudaTextureObject_t texture = make_texture(over(array));
  show_probes(
      "gather",
      [&](float *out) { gather<<<1, probes>>>(texture, reinterpret_cast<float4 *>(out)); }, 4);

  for (const int bits : {8, 16, 32}) {
    format<int4>("signed", cudaChannelFormatKindSigned, bits, 0);
    format<uint4>("unsigned", cudaChannelFormatKindUnsigned, bits, 0);
  }
  for (const int bits : {8, 16}) {
    format<float4>("signed normalized", cudaChannelFormatKindSigned, bits, 1);
    format<float4>("unsigned normalized", cudaChannelFormatKindUnsigned, bits, 1);
    format<float4>("float", cudaChannelFormatKindFloat, 2 * bits, 0);
  }
  format<float4>("sRGB", cudaChannelFormatKindUnsigned, 8, 2);
  return differences != 0;
}
