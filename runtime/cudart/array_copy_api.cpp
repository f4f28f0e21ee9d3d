// The API: copies to and from arrays. Each becomes one 3-D copy, or a few.
#include "cudart/copy_api.hpp"

#include <algorithm>

using namespace vkcc::cudart;

namespace {

/// One end of a copy: a place in an array, with x in bytes, or else linear memory.
struct End {
  End(cudaArray_const_t handle, std::size_t at_x, std::size_t at_y)
      : array(const_cast<cudaArray_t>(handle)), x(at_x), y(at_y) {
    const std::shared_ptr<Array> found = array_of(handle);
    element = found->element_size();
    pitch = found->size().width * element;
    require(x % element == 0);
  }
  explicit End(const void *start, std::size_t row_pitch = 0)
      : data(static_cast<char *>(const_cast<void *>(start))), pitch(row_pitch) {}

  /// Passes over `size` bytes, from row to row.
  void advance(std::size_t size) {
    if (array) {
      y += (x + size) / pitch;
      x = (x + size) % pitch;
    } else {
      data += size;
    }
  }

  cudaArray_t array = nullptr;
  char *data = nullptr;
  std::size_t x = 0, y = 0, element = 1, pitch;
};

Copy rectangle(const End &to, const End &from, std::size_t width, std::size_t height,
               cudaMemcpyKind kind) {
  const std::size_t element = to.array ? to.element : from.element;
  require(height == 0 || ((to.array || width <= to.pitch) && (from.array || width <= from.pitch)),
          cudaErrorInvalidPitchValue);
  require(width % element == 0);
  const auto rows = [&](const End &end) {
    return end.array ? cudaPitchedPtr{} : cudaPitchedPtr{end.data, end.pitch, width, height};
  };
  return Copy({from.array,
               {from.x / from.element, from.y, 0},
               rows(from),
               to.array,
               {to.x / to.element, to.y, 0},
               rows(to),
               {width / element, height, 1},
               kind},
              nullptr, Elements::any);
}

/// The rectangles that copy `size` bytes, which run on from the end of a row to the next.
std::vector<Copy> run_of(End to, End from, std::size_t size, cudaMemcpyKind kind) {
  if (!to.array)
    to.pitch = from.pitch;
  if (!from.array)
    from.pitch = to.pitch;
  require(to.x < to.pitch && from.x < from.pitch);
  std::vector<Copy> pieces;
  while (size != 0) {
    const std::size_t width = std::min(
        {size, to.array ? to.pitch - to.x : size, from.array ? from.pitch - from.x : size});
    const std::size_t height = width == to.pitch && width == from.pitch ? size / width : 1;
    pieces.push_back(rectangle(to, from, width, height, kind));
    to.advance(width * height);
    from.advance(width * height);
    size -= width * height;
  }
  return pieces;
}

/// Nothing is copied unless all the pieces are valid.
template <class Make, class Submit> cudaError_t each_piece(const Make &make, const Submit &submit) {
  return api([&] {
    current_device();
    for (const Copy &piece : make()) {
      const cudaError_t code = submit([&] { return piece; });
      require(code == cudaSuccess, code);
    }
  });
}

template <class Make> cudaError_t finish_all(const Make &make) {
  return each_piece(make, [](const auto &piece) { return finish(piece); });
}

template <class Make> cudaError_t start_all(cudaStream_t stream, const Make &make) {
  return each_piece(make, [&](const auto &piece) { return start(stream, piece); });
}

Copy between_devices(const cudaMemcpy3DPeerParms &copy) {
  device_at(copy.srcDevice);
  device_at(copy.dstDevice);
  return Copy({copy.srcArray, copy.srcPos, copy.srcPtr, copy.dstArray, copy.dstPos, copy.dstPtr,
               copy.extent, cudaMemcpyDeviceToDevice});
}

} // namespace

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t to_x, size_t to_y, const void *from,
                                size_t from_pitch, size_t width, size_t height,
                                cudaMemcpyKind kind) {
  return finish(
      [&] { return rectangle({to, to_x, to_y}, End(from, from_pitch), width, height, kind); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t to_x, size_t to_y, const void *from,
                                     size_t from_pitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return start(stream, [&] {
    return rectangle({to, to_x, to_y}, End(from, from_pitch), width, height, kind);
  });
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t to_pitch, cudaArray_const_t from, size_t from_x,
                                  size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return finish(
      [&] { return rectangle(End(to, to_pitch), {from, from_x, from_y}, width, height, kind); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t to_pitch, cudaArray_const_t from,
                                       size_t from_x, size_t from_y, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return start(stream, [&] {
    return rectangle(End(to, to_pitch), {from, from_x, from_y}, width, height, kind);
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return finish(
      [&] { return rectangle({to, to_x, to_y}, {from, from_x, from_y}, width, height, kind); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t to_x, size_t to_y, const void *from,
                              size_t size, cudaMemcpyKind kind) {
  return finish_all([&] { return run_of({to, to_x, to_y}, End(from), size, kind); });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t to_x, size_t to_y, const void *from,
                                   size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return start_all(stream, [&] { return run_of({to, to_x, to_y}, End(from), size, kind); });
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t from_x, size_t from_y,
                                size_t size, cudaMemcpyKind kind) {
  return finish_all([&] { return run_of(End(to), {from, from_x, from_y}, size, kind); });
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return start_all(stream, [&] { return run_of(End(to), {from, from_x, from_y}, size, kind); });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t size, cudaMemcpyKind kind) {
  return finish_all([&] { return run_of({to, to_x, to_y}, {from, from_x, from_y}, size, kind); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy) {
  return finish([&] { return between_devices(given(copy)); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
  return start(stream, [&] { return between_devices(given(copy)); });
}
