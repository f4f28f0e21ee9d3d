// Copies to and from arrays, what the getters return, and the errors that CUDA documents.
// RUN: vkcc-nvcc %s -o %t && %t
// RUN: env VKCC_DISABLE=addresses %t
// RUN: vkcc-nvcc --default-stream per-thread %s -o %t && %t
#include "Inputs/support.h"

#include <numeric>

using Shorts = std::vector<short>;

Shorts counting(size_t count, short first) {
  Shorts values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

cudaArray_t counting_array(cudaExtent extent) {
  const cudaArray_t array = make_array<short>(extent);
  upload(array,
         counting(extent.width * extent.height * std::max<size_t>(extent.depth, 1), 0).data());
  return array;
}

void rectangles() {
  const cudaArray_t array = counting_array({3, 3, 0}), other = counting_array({2, 2, 0});
  const Shorts source = counting(8, 10);
  OK(cudaMemcpy2DToArray(array, 2, 1, source.data(), 8, 4, 2, cudaMemcpyHostToDevice));
  CHECK(download<short>(array, 9) == (Shorts{0, 1, 2, 3, 10, 11, 6, 14, 15}));
  OK(cudaMemcpy2DToArrayAsync(array, 0, 0, on_device(source), 4, 2, 3, cudaMemcpyDeviceToDevice));
  Shorts got(6, -1);
  OK(cudaMemcpy2DFromArray(got.data(), 6, array, 0, 1, 4, 2, cudaMemcpyDeviceToHost));
  CHECK(got == (Shorts{12, 10, -1, 14, 14, -1}));
  OK(cudaMemcpy2DArrayToArray(other, 2, 0, array, 4, 1, 2, 2));
  short *out = zeros<short>(4);
  OK(cudaMemcpy2DFromArrayAsync(out, 4, other, 0, 0, 4, 2, cudaMemcpyDefault));
  CHECK(to_host(out, 4) == (Shorts{0, 11, 2, 15}));
  const cudaArray_t wider = make_array<short2>({1, 2, 0});
  OK(cudaMemcpy2DArrayToArray(wider, 0, 0, other, 0, 0, 4, 2));
  CHECK(download<short>(wider, 4) == (Shorts{0, 11, 2, 15}));

  FAILS(cudaErrorInvalidValue,
        cudaMemcpy2DToArray(array, 4, 0, got.data(), 4, 4, 1, cudaMemcpyDefault));
  FAILS(cudaErrorInvalidValue,
        cudaMemcpy2DToArray(array, 0, 2, got.data(), 4, 4, 2, cudaMemcpyDefault));
  FAILS(cudaErrorInvalidValue,
        cudaMemcpy2DToArray(array, 1, 0, got.data(), 4, 2, 1, cudaMemcpyDefault));
  FAILS(cudaErrorInvalidPitchValue,
        cudaMemcpy2DToArray(array, 0, 0, got.data(), 2, 4, 2, cudaMemcpyDefault));
  FAILS(cudaErrorInvalidMemcpyDirection,
        cudaMemcpy2DToArray(array, 0, 0, got.data(), 4, 4, 1, cudaMemcpyDeviceToHost));
  FAILS(cudaErrorInvalidResourceHandle,
        cudaMemcpy2DToArray(nullptr, 0, 0, got.data(), 4, 4, 1, cudaMemcpyDefault));
}

/// These go on from the end of a row to the next.
void runs() {
  const cudaArray_t array = counting_array({3, 4, 0}), other = counting_array({4, 2, 0});
  const Shorts source = counting(12, 20);
  OK(cudaMemcpyToArray(array, 4, 0, source.data(), 16, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue,
        cudaMemcpyToArray(array, 2, 0, source.data(), 24, cudaMemcpyDefault));
  OK(cudaMemcpyToArrayAsync(array, 4, 3, source.data(), 2, cudaMemcpyHostToDevice));
  CHECK(download<short>(array, 12) == (Shorts{0, 1, 20, 21, 22, 23, 24, 25, 26, 27, 10, 20}));
  OK(cudaMemcpyArrayToArray(other, 2, 0, array, 2, 1, 12));
  Shorts got(8);
  OK(cudaMemcpyFromArray(got.data(), other, 0, 0, 16, cudaMemcpyDeviceToHost));
  CHECK(got == (Shorts{0, 22, 23, 24, 25, 26, 27, 7}));
  short *out = zeros<short>(3);
  OK(cudaMemcpyFromArrayAsync(out, other, 6, 0, 6, cudaMemcpyDeviceToDevice));
  CHECK(to_host(out, 3) == (Shorts{24, 25, 26}));
}

/// Positions count elements in an array, and bytes elsewhere.
void boxes() {
  const cudaArray_t array = counting_array({3, 2, 3}), other = counting_array({2, 1, 2});
  cudaMemcpy3DPeerParms peer{array, {1, 1, 1}, {}, 0, other, {}, {}, 0, {2, 1, 2}};
  OK(cudaMemcpy3DPeer(&peer));
  CHECK(download<short>(other, 4) == (Shorts{10, 11, 16, 17}));
  peer.srcPos = {};
  peer.extent.width = 1;
  OK(cudaMemcpy3DPeerAsync(&peer));

  short *out = zeros<short>(6);
  cudaMemcpy3DParms copy{
      other, {}, {}, nullptr, {2, 0, 0}, {out, 6, 3, 1}, {2, 1, 2}, cudaMemcpyDefault},
      back{};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t exec = nullptr;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy));
  OK(cudaGraphMemcpyNodeGetParams(node, &back));
  CHECK(back.srcArray == other && back.extent.width == 2);
  OK(cudaGraphInstantiate(&exec, graph));
  OK(cudaGraphLaunch(exec, nullptr));
  CHECK(to_host(out, 6) == (Shorts{0, 0, 11, 0, 6, 17}));

  copy = {other, {}, {}, make_array<int>({2, 1, 2}), {}, {}, {1, 1, 1}, cudaMemcpyDefault};
  FAILS(cudaErrorInvalidValue, cudaMemcpy3D(&copy));
  copy.dstArray = array;
  OK(cudaMemcpy3DAsync(&copy));
  copy.dstPos.z = 3;
  FAILS(cudaErrorInvalidValue, cudaMemcpy3D(&copy));
  copy.dstPos.z = 0;
  copy.dstPtr.ptr = &copy;
  FAILS(cudaErrorInvalidValue, cudaMemcpy3D(&copy));
}

bool has(cudaChannelFormatDesc channels, std::array<int, 4> bits, cudaChannelFormatKind kind) {
  return bits == std::array<int, 4>{channels.x, channels.y, channels.z, channels.w} &&
         channels.f == kind;
}

void allocation() {
  CHECK(has(cudaCreateChannelDesc<uchar2>(), {8, 8}, cudaChannelFormatKindUnsigned));
  CHECK(has(cudaCreateChannelDesc<float3>(), {}, cudaChannelFormatKindNone));
  CHECK(has(cudaCreateChannelDescHalf4(), {16, 16, 16, 16}, cudaChannelFormatKindFloat));
  constexpr auto kind = cudaChannelFormatKindSignedNormalized16X2;
  CHECK(has(cudaCreateChannelDesc<kind>(), {16, 16}, kind));

  cudaArray_t array = make_array<int>({5, 0, 3}, cudaArrayLayered);
  cudaChannelFormatDesc channels{};
  cudaExtent extent{};
  unsigned flags = 0;
  OK(cudaArrayGetInfo(nullptr, &extent, &flags, array));
  OK(cudaGetChannelDesc(&channels, array));
  CHECK(extent.width == 5 && extent.height == 0 && extent.depth == 3 && flags == cudaArrayLayered);
  CHECK(has(channels, {32}, cudaChannelFormatKindSigned));
  OK(cudaFreeArray(array));
  OK(cudaFreeArray(nullptr));
  FAILS(cudaErrorInvalidResourceHandle, cudaFreeArray(array));

  int most = 0;
  OK(cudaDeviceGetAttribute(&most, cudaDevAttrMaxTexture1DWidth, 0));
  OK(cudaMallocArray(&array, &channels, most));
  FAILS(cudaErrorInvalidValue, cudaMallocArray(&array, &channels, most + 1));
  FAILS(cudaErrorInvalidValue, cudaMallocArray(&array, &channels, 0, 1));
  FAILS(cudaErrorInvalidValue, cudaMallocArray(&array, &channels, 1, 1, 0x40));
  FAILS(cudaErrorInvalidValue, cudaMallocArray(&array, &channels, 4, 0, cudaArrayTextureGather));
  FAILS(cudaErrorInvalidValue, cudaMalloc3DArray(&array, &channels, {4, 0, 4}));
  FAILS(cudaErrorInvalidValue, cudaMalloc3DArray(&array, &channels, {4, 3, 6}, cudaArrayCubemap));
  FAILS(cudaErrorInvalidValue, cudaMalloc3DArray(&array, &channels, {4, 4, 12}, cudaArrayCubemap));
  FAILS(cudaErrorMemoryAllocation, cudaMalloc3DArray(&array, &channels, {16384, 16384, 16384}));
  for (const cudaChannelFormatDesc wrong :
       {cudaCreateChannelDesc<double>(),
        cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindSigned),
        cudaCreateChannelDesc(8, 16, 0, 0, cudaChannelFormatKindSigned),
        cudaCreateChannelDesc(8, 0, 0, 0, cudaChannelFormatKindFloat),
        cudaCreateChannelDesc(8, 0, 0, 0, kind)})
    FAILS(cudaErrorInvalidChannelDescriptor, cudaMallocArray(&array, &wrong, 4));

  cudaMipmappedArray_t mipmap = nullptr;
  OK(cudaMallocMipmappedArray(&mipmap, &channels, {8, 8, 0}, 2));
  FAILS(cudaErrorInvalidValue, cudaGetMipmappedArrayLevel(&array, mipmap, 2));
  OK(cudaGetMipmappedArrayLevel(&array, mipmap, 1));
  FAILS(cudaErrorInvalidValue, cudaFreeArray(array));
  OK(cudaFreeMipmappedArray(mipmap));
  FAILS(cudaErrorInvalidResourceHandle, cudaGetChannelDesc(&channels, array));
}

cudaError_t create(const cudaResourceDesc &resource, const cudaTextureDesc &modes = {},
                   const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t texture = 0;
  return cudaCreateTextureObject(&texture, &resource, &modes, view);
}

void objects() {
  const cudaArray_t array = make_array<int>({4, 4, 0});
  cudaResourceViewDesc view{cudaResViewFormatUnsignedChar4, 4, 4};
  cudaTextureDesc modes{{cudaAddressModeMirror}, cudaFilterModeLinear, cudaReadModeNormalizedFloat};
  const cudaTextureObject_t texture = make_texture(over(array), modes, &view);
  const cudaSurfaceObject_t surface = make_surface(array);
  cudaResourceDesc resource{}, of_surface{};
  modes = {};
  view = {};
  OK(cudaGetTextureObjectResourceDesc(&resource, texture));
  OK(cudaGetTextureObjectTextureDesc(&modes, texture));
  OK(cudaGetTextureObjectResourceViewDesc(&view, texture));
  OK(cudaGetSurfaceObjectResourceDesc(&of_surface, surface));
  CHECK(resource.res.array.array == array && of_surface.res.array.array == array);
  CHECK(modes.addressMode[0] == cudaAddressModeMirror &&
        view.format == cudaResViewFormatUnsignedChar4);
  FAILS(cudaErrorInvalidValue, cudaDestroySurfaceObject(texture));
  OK(cudaDestroyTextureObject(texture));
  OK(cudaDestroyTextureObject(0));
  FAILS(cudaErrorInvalidValue, cudaGetTextureObjectTextureDesc(&modes, texture));

  FAILS(cudaErrorInvalidNormSetting, create(over(array), modes));
  FAILS(cudaErrorInvalidFilterSetting, create(over(array), {{}, cudaFilterModeLinear}));
  FAILS(cudaErrorInvalidResourceHandle, create(over(cudaArray_t{})));
  view.format = cudaResViewFormatFloat2;
  FAILS(cudaErrorInvalidValue, create(over(array), {}, &view));
  view = {cudaResViewFormatFloat1, 4, 4, 0, 0, 1};
  FAILS(cudaErrorInvalidValue, create(over(array), {}, &view));

  int *memory = zeros<int>(256), on_host[4];
  OK(create(over(memory + 128, 128), {{}, cudaFilterModeLinear}));
  FAILS(cudaErrorInvalidValue, create(over(memory + 1, 4)));
  FAILS(cudaErrorInvalidValue, create(over(on_host, 4)));
  FAILS(cudaErrorInvalidValue, create(over(memory, 4, 4, 48)));
  FAILS(cudaErrorInvalidValue, create(over(memory, 9, 4, 32)));
  FAILS(cudaErrorInvalidValue, create(over(memory, 8, 33, 32)));
  resource = over(memory, 4);
  cudaSurfaceObject_t refused = 0;
  FAILS(cudaErrorInvalidValue, cudaCreateSurfaceObject(&refused, &resource));
  size_t width = 0;
  OK(cudaDeviceGetTexture1DLinearMaxWidth(&width, &resource.res.linear.desc, 0));
  FAILS(cudaErrorInvalidValue, create(over(memory, width + 1)));
}

int main() {
  rectangles();
  runs();
  boxes();
  allocation();
  objects();
}
