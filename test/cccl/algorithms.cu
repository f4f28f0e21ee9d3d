// Thrust and CUB's device-wide algorithms against the standard library. The scans and the sorts wait
// for earlier blocks, which none of these drivers can be trusted to run first.
// RUN: vkcc-nvcc %s -o %t && timeout 300 %t
// RUN: %if lavapipe22 %{ %lavapipe22 timeout 300 %t %}
#include "../programs/Inputs/show.h"

#include <cub/device/device_radix_sort.cuh>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <algorithm>
#include <cassert>
#include <numeric>

template <class T> std::vector<T> fetch(const thrust::device_vector<T> &values) {
  std::vector<T> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

int main() {
  std::vector<unsigned> numbers(30001), expected;
  for (unsigned i = 0; i < numbers.size(); ++i)
    numbers[i] = i * 2654435761U;
  const thrust::device_vector<unsigned> given(numbers);
  assert(thrust::reduce(given.begin(), given.end()) == std::reduce(numbers.begin(), numbers.end()));

  // The flag and the sum of a block are 16 bytes here, which CUB reads as one.
  std::vector<unsigned long long> sums(numbers.begin(), numbers.end());
  thrust::device_vector<unsigned long long> wide(sums);
  thrust::inclusive_scan(wide.begin(), wide.end(), wide.begin());
  std::inclusive_scan(sums.begin(), sums.end(), sums.begin());
  assert(fetch(wide) == sums);

  const auto rare = [] __host__ __device__(unsigned x) { return x % 5 == 0; };
  thrust::device_vector<unsigned> out(numbers.size());
  const auto count = thrust::copy_if(given.begin(), given.end(), out.begin(), rare) - out.begin();
  std::copy_if(numbers.begin(), numbers.end(), std::back_inserter(expected), rare);
  assert(std::equal(expected.begin(), expected.end(), fetch(out).begin()) &&
         size_t(count) == expected.size());

  size_t bytes = 0;
  const auto sort = [&](void *scratch) {
    OK(cub::DeviceRadixSort::SortKeys(scratch, bytes, given.data().get(), out.data().get(),
                                      int(numbers.size())));
  };
  sort(nullptr);
  sort(zeros<char>(bytes));
  std::sort(numbers.begin(), numbers.end());
  assert(fetch(out) == numbers);
}
