// With -rdc, Thrust must not assume that kernels can launch kernels.
// RUN: vkcc-nvcc -rdc=true %s -o %t && timeout 300 %t
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

int main() {
  const thrust::device_vector<int> values(100, 3);
  return thrust::reduce(values.begin(), values.end()) != 300;
}
