// Copies and fills of boxes that take several staging buffers, and many small uploads in a row.
// RUN: vkcc-nvcc -O2 %s -o %t && %t
// RUN: env VKCC_PROBES=copy-kernels=1 %t
#include <algorithm>
#include <cassert>
#include <vector>

void check(cudaError_t status) { assert(status == cudaSuccess); }

void round_trip(size_t width, size_t height, size_t depth) {
  const cudaExtent whole{width, height, depth}, inner{width - 3, height - 1, depth - 1};
  std::vector<unsigned char> sent((width + 5) * height * depth), back(sent.size());
  for (size_t i = 0; i < sent.size(); ++i)
    sent[i] = i % 251;
  cudaMemcpy3DParms copy{};
  check(cudaMalloc3D(&copy.dstPtr, whole));
  copy.srcPtr = {sent.data(), width + 5, width, height};
  copy.extent = whole;
  copy.kind = cudaMemcpyDefault;
  check(cudaMemcpy3D(&copy));
  check(cudaMemset3D(copy.dstPtr, 255, inner));
  std::swap(copy.srcPtr, copy.dstPtr);
  copy.dstPtr.ptr = back.data();
  check(cudaMemcpy3D(&copy));
  for (size_t i = 0; i < sent.size(); ++i) {
    const size_t x = i % (width + 5), y = i / (width + 5) % height, z = i / (width + 5) / height;
    const bool filled = x < inner.width && y < inner.height && z < inner.depth;
    assert(back[i] == (filled ? 255 : x < width ? sent[i] : 0));
  }
  check(cudaFree(copy.srcPtr.ptr));
}

__global__ void append(int *number, const int *digits) {
  *number = *number * 100 + digits[0] * 10 + digits[1];
}

void small_uploads() {
  int *words = nullptr, value = 0;
  check(cudaMalloc(&words, 3 * sizeof(int)));
  check(cudaMemcpy(words, &value, sizeof value, cudaMemcpyHostToDevice));
  for (value = 1; value <= 8; ++value) {
    check(cudaMemcpy(words + 2 - value % 2, &value, sizeof value, cudaMemcpyHostToDevice));
    if (value % 2 == 0)
      append<<<1, 1>>>(words, words + 1);
  }
  check(cudaMemcpy(&value, words, sizeof value, cudaMemcpyDeviceToHost));
  assert(value == 12345678);
}

int main() {
  round_trip(3001, 1500, 2);
  round_trip(1000, 700, 7);
  small_uploads();
}
