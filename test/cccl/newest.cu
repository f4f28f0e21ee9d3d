// For sm_90 and later, CUB would choose instructions that vkcc lacks.
// RUN: vkcc-nvcc -arch=sm_90 %s -o %t && timeout 300 %t
// RUN: vkcc-nvcc -arch=sm_120 %s -o %t && timeout 300 %t
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

int main() {
  thrust::device_vector<int> x(1000), y(1000, 3);
  thrust::sequence(x.begin(), x.end());
  thrust::transform(x.begin(), x.end(), y.begin(), y.begin(), thrust::multiplies<int>());
  return thrust::reduce(y.begin(), y.end()) == 3 * 499500 ? 0 : 1;
}
