// The API: copies and fills.
#include "cudart/copy_api.hpp"

using namespace vkcc::cudart;

namespace {

Copy copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
             size_t height, cudaMemcpyKind kind) {
  require(height == 0 || (width <= to_pitch && width <= from_pitch), cudaErrorInvalidPitchValue);
  return Copy({.srcPtr = {const_cast<void *>(from), from_pitch, width, height},
               .dstPtr = {to, to_pitch, width, height},
               .extent = {width, height, 1},
               .kind = kind});
}

Copy copy_peer(void *to, int to_device, const void *from, int from_device, size_t size) {
  device_at(to_device);
  device_at(from_device);
  return Copy(linear_copy(to, from, size, cudaMemcpyDeviceToDevice));
}

Fill fill_2d(void *pointer, size_t pitch, int value, size_t width, size_t height) {
  return {{pointer, pitch, static_cast<unsigned char>(value), 1, width, height}};
}

Fill fill_3d(const cudaPitchedPtr &rows, int value, const cudaExtent &extent) {
  require(extent.depth <= 1 || extent.height <= rows.ysize);
  return {{rows.ptr, rows.pitch, static_cast<unsigned char>(value), 1, extent.width, extent.height},
          extent.depth,
          rows.pitch * rows.ysize};
}

} // namespace

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
  return finish([&] { return Copy(linear_copy(to, from, size, kind)); });
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return start(stream, [&] { return Copy(linear_copy(to, from, size, kind)); });
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return finish([&] { return copy_2d(to, to_pitch, from, from_pitch, width, height, kind); });
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return start(stream,
               [&] { return copy_2d(to, to_pitch, from, from_pitch, width, height, kind); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  return finish([&] { return Copy(given(copy)); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  return start(stream, [&] { return Copy(given(copy)); });
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t size) {
  return finish([&] { return copy_peer(to, to_device, from, from_device, size); });
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream) {
  return start(stream, [&] { return copy_peer(to, to_device, from, from_device, size); });
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return finish([&] { return copy_to_symbol(symbol, from, size, offset, kind); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return start(stream, [&] { return copy_to_symbol(symbol, from, size, offset, kind); });
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return finish([&] { return copy_from_symbol(to, symbol, size, offset, kind); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return start(stream, [&] { return copy_from_symbol(to, symbol, size, offset, kind); });
}

cudaError_t cudaMemset(void *pointer, int value, size_t size) {
  return finish([&] { return fill_2d(pointer, size, value, size, 1); });
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t size, cudaStream_t stream) {
  return start(stream, [&] { return fill_2d(pointer, size, value, size, 1); });
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
  return finish([&] { return fill_2d(pointer, pitch, value, width, height); });
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return start(stream, [&] { return fill_2d(pointer, pitch, value, width, height); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return finish([&] { return fill_3d(pointer, value, extent); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return start(stream, [&] { return fill_3d(pointer, value, extent); });
}
