#include <vkcc/launch.hpp>

int main() {
  vkcc::Device device;
  vkcc::managed_vector<int> values{3, 1, 4, 1, 5, 9, 2, 6}, sums(2);
  vkcc::parallel_for(device, vkcc::nd_range<1>(8, 4),
                     [in = values.data(), out = sums.data()](vkcc::nd_item<1> item) {
                       const int own = in[item.get_global_id(0)];
                       out[item.get_group(0)] =
                           vkcc::reduce_over_group(item.get_group(), own, vkcc::plus<>());
                     });
  printf("%d %d\n", sums[0], sums[1]);
}
