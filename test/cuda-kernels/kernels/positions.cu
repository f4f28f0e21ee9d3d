// `threadIdx` and its kin are objects of CUDA's types.
#include <type_traits>

static_assert(std::is_same_v<decltype(threadIdx), const uint3>);
static_assert(std::is_same_v<decltype(gridDim), const dim3>);

struct Place {
  unsigned flat;
  __device__ Place(uint3 at) : flat(at.x + 10 * at.y) {}
};
__device__ unsigned flat(Place place) { return place.flat; }
__device__ unsigned first(uint3 at) { return at.x; }
__device__ unsigned first(dim3 size) { return 100 * size.x; }

template <class V> __device__ unsigned along(const V &v, int axis) {
  return reinterpret_cast<const unsigned *>(&v)[axis];
}

template <class T> __device__ T mirrored(T mine, unsigned t) {
  __shared__ T slots[6];
  slots[t] = mine;
  __syncthreads();
  return slots[5 - t];
}

// launch: as_objects; grid=2,2 block=3,2; u32[216] i32:1
__global__ void as_objects(unsigned *out, int one) {
  const unsigned t = threadIdx.y * 3 + threadIdx.x;
  out += 9 * (6 * (blockIdx.y * 2 + blockIdx.x) + t);
  auto moved = threadIdx;
  moved.x += 7;
  auto [x, y, z] = blockIdx;
  out[0] = moved.x + x + 2 * y + z;
  out[1] = flat(t % 2 ? threadIdx : blockIdx);
  out[2] = first(threadIdx) + first(blockDim);
  out[3] = along(uint3(threadIdx), one) + 10 * along(dim3(gridDim), 2 * one);
  out[4] = flat(mirrored(threadIdx, t));
  const auto size = blockDim;
  memcpy(out + 5, &size, sizeof size);
  out[8] = [copy = threadIdx] { return copy.y; }();
}
