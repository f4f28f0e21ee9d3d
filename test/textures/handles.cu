// Handles work wherever they are stored, and a texture sees each change of its array.
// RUN: vkcc-nvcc %s -o %t && %t
// RUN: env VKCC_DISABLE=float64,int64,storage8,storage16 %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
// RUN: %if swiftshader %{ %swiftshader %t %}
// RUN: %if swiftshader %{ %two_devices %t two %}
// RUN: vkcc-nvcc -rdc=true %s -o %t && %t && env VKCC_DISABLE=addresses %t
#include "Inputs/support.h"

using Floats = std::vector<float>;

struct Holder {
  int unused;
  cudaTextureObject_t texture;
};
__device__ cudaTextureObject_t in_device;
__constant__ Holder in_constant;

/// Halfway between the two texels.
__device__ float middle(cudaTextureObject_t texture) { return tex2D<float>(texture, 1, 0.5f); }

__global__ void from_everywhere(Holder in_struct, const cudaTextureObject_t *in_memory,
                                float *out) {
  __shared__ cudaTextureObject_t all[8];
  const int i = threadIdx.x;
  all[i] = i == 0   ? in_struct.texture
           : i == 1 ? in_device
           : i == 2 ? in_constant.texture
                    : in_memory[i];
  __syncthreads();
  out[i] = middle(all[7 - i]);
}

__global__ void read_middle(cudaTextureObject_t texture, float *out) { *out = middle(texture); }
__global__ void never_read(cudaTextureObject_t texture, float *out) {
  if (*out != 0)
    *out = middle(texture);
}
__global__ void set_first(cudaSurfaceObject_t surface, float value) {
  surf2Dwrite(value, surface, 0, 0);
}

cudaArray_t pair(float first, float second) {
  const cudaArray_t array = make_array<float>({2, 1, 0});
  upload(array, Floats{first, second}.data());
  return array;
}

cudaTextureObject_t filtered(cudaArray_t array) {
  return make_texture(over(array), {{}, cudaFilterModeLinear});
}

float read(cudaTextureObject_t texture) {
  float *out = zeros<float>(1);
  read_middle<<<1, 1>>>(texture, out);
  return to_host(out, 1)[0];
}

void stored_anywhere() {
  std::vector<cudaTextureObject_t> all;
  for (int i = 0; i < 8; ++i)
    all.push_back(i == 5 ? make_texture(over(pair(0, 6))) : filtered(pair(i, i + 2)));
  const Holder holder{0, all[2]};
  OK(cudaMemcpyToSymbol(in_device, &all[1], sizeof all[1]));
  OK(cudaMemcpyToSymbol(in_constant, &holder, sizeof holder));
  float *out = zeros<float>(8);
  never_read<<<1, 1>>>(0, out);
  from_everywhere<<<1, 8>>>({0, all[0]}, on_device(all), out);
  CHECK(to_host(out, 8) == (Floats{8, 7, 6, 5, 4, 3, 2, 1}));
}

void changes() {
  const cudaArray_t array = pair(1, 3);
  const cudaTextureObject_t texture = filtered(array);
  CHECK(read(texture) == 2);
  const float five = 5;
  OK(cudaMemcpy2DToArray(array, 4, 0, &five, 4, 4, 1, cudaMemcpyHostToDevice));
  CHECK(read(texture) == 3);

  const cudaSurfaceObject_t surface = make_surface(array);
  set_first<<<1, 1>>>(surface, 7);
  CHECK(read(texture) == 6);
  const cudaTextureObject_t later = filtered(array);
  set_first<<<1, 1>>>(surface, 9);
  OK(cudaDestroySurfaceObject(surface));
  CHECK(read(texture) == 7 && read(later) == 7);
  OK(cudaMemcpy2DArrayToArray(array, 0, 0, pair(0, 2), 0, 0, 8, 1));
  CHECK(read(texture) == 1 && read(later) == 1);
}

/// The copy is captured before any texture lies over the array.
void in_graph() {
  const cudaArray_t array = pair(0, 0);
  float *source = nullptr, *out = zeros<float>(2);
  OK(cudaMallocHost(&source, 8));
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMemcpy2DToArrayAsync(array, 0, 0, source, 8, 8, 1, cudaMemcpyHostToDevice, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&exec, graph));
  const cudaTextureObject_t texture = filtered(array);
  for (int i = 0; i < 2; ++i) {
    source[0] = source[1] = 10 + i;
    Gate gate(stream);
    OK(cudaGraphLaunch(exec, stream));
    read_middle<<<1, 1, 0, stream>>>(texture, out + i);
    gate.is_open = true;
    OK(cudaStreamSynchronize(stream));
  }
  CHECK(to_host(out, 2) == (Floats{10, 11}));
}

/// More than a device's samplers can hold at once, and then as many again.
void many() {
  for (int round = 0; round < 2; ++round) {
    std::vector<std::pair<cudaArray_t, cudaTextureObject_t>> all;
    for (int i = 0; i < 1100; ++i) {
      const cudaArray_t array = pair(i, i + 2 * round);
      all.emplace_back(array, filtered(array));
    }
    for (const int i : {0, 500, 1099})
      CHECK(read(all[i].second) == i + round);
    for (const auto &[array, texture] : all) {
      OK(cudaFreeArray(array));
      OK(cudaDestroyTextureObject(texture));
    }
  }
}

/// The array is on device 0, and the copy runs in a stream of device 1.
void from_another_device() {
  const cudaArray_t array = pair(0, 0);
  const cudaTextureObject_t texture = filtered(array);
  OK(cudaSetDevice(1));
  const cudaResourceDesc resource = over(array);
  cudaSurfaceObject_t surface = 0;
  FAILS(cudaErrorInvalidResourceHandle, cudaCreateSurfaceObject(&surface, &resource));
  const cudaArray_t source = pair(2, 4);
  CHECK(read(filtered(source)) == 3);
  const cudaMemcpy3DPeerParms copy{source, {}, {}, 1, array, {}, {}, 0, {2, 1, 1}};
  OK(cudaMemcpy3DPeerAsync(&copy));
  OK(cudaDeviceSynchronize());
  OK(cudaSetDevice(0));
  CHECK(read(texture) == 3);
}

int main(int count, char **) {
  if (count > 1)
    from_another_device();
  stored_anywhere();
  changes();
  in_graph();
  many();

  const cudaArray_t array = pair(1, 1);
  const cudaTextureObject_t texture = filtered(array);
  OK(cudaDeviceReset());
  FAILS(cudaErrorInvalidValue, cudaDestroyTextureObject(texture));
  FAILS(cudaErrorInvalidResourceHandle, cudaFreeArray(array));
  CHECK(read(filtered(pair(3, 5))) == 4);
}
