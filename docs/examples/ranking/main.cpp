// Sorts players by their scores.
#include "ranking.vkcc.hpp"

#include <vkcc/algorithms.hpp>

#include <cstdio>

int main() try {
  const vkcc::Device device;
  const vkcc::Buffer<float> scores(device, {2.5F, -1.0F, 7.0F, 2.5F});
  const vkcc::Buffer<int> players(device, {0, 1, 2, 3});

  vkcc::Sort<float, int> sort(device, ranking_kernels::embedded_module(), "by_score");
  sort(scores, players, vkcc::Order::descending);

  const std::vector<int> ranking = players.read();
  for (const int player : ranking)
    std::printf("player %d\n", player);
  return ranking == std::vector{2, 0, 3, 1} ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
