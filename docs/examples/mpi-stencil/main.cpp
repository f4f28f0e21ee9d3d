// Heat in a plate that is cut into strips, one for each rank and device: mpirun -n 3 mpi-stencil
#include "heat.vkcc.hpp"

#include <mpi.h>

#include <iostream>

namespace {

constexpr int width = 130;
constexpr int height = 100;
constexpr int steps = 50;

int rank_in(MPI_Comm ranks) {
  int rank = 0;
  MPI_Comm_rank(ranks, &rank);
  return rank;
}

/// The ranks of one machine take its devices in turn.
vkcc::Device open_device() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const unsigned index = rank_in(machine) % std::max(vkcc::Device::count(), 1U);
  MPI_Comm_free(&machine);
  return vkcc::Device({.device = std::to_string(index)});
}

/// Sends one row to rank `to`, and replaces another by what rank `from` sends.
void pass_row(const vkcc::Buffer<float> &strip, int sent, int to, int replaced, int from,
              MPI_Comm ranks) {
  std::vector<float> row = strip.view(sent * width, width).read();
  MPI_Sendrecv_replace(row.data(), width, MPI_FLOAT, to, 0, from, 0, ranks, MPI_STATUS_IGNORE);
  if (from != MPI_PROC_NULL)
    strip.view(replaced * width).write(row);
}

/// Returns the whole plate on rank 0.
std::vector<float> simulate(const vkcc::Device &device, MPI_Comm ranks) {
  const int rank = rank_in(ranks);
  int count = 0;
  MPI_Comm_size(ranks, &count);
  std::vector<int> starts(count);
  std::vector<int> sizes(count);
  for (int i = 0; i < count; ++i) {
    starts[i] = height * i / count * width;
    sizes[i] = height * (i + 1) / count * width - starts[i];
  }
  const int rows = sizes[rank] / width;
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < count ? rank + 1 : MPI_PROC_NULL;

  std::vector<float> cells((rows + 2) * width);
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i] = static_cast<float>((starts[rank] + i) * 37 % 101);
  vkcc::Buffer now(device, cells);
  vkcc::Buffer next(device, cells);
  for (int step = 0; step < steps; ++step) {
    heat_kernels::diffuse(device, vkcc::threads(width, rows), now, next, width, rows);
    std::swap(now, next);
    pass_row(now, 1, above, rows + 1, below, ranks);
    pass_row(now, rows, below, 0, above, ranks);
  }

  std::vector<float> plate(width * height);
  MPI_Gatherv(now.view(width).read().data(), sizes[rank], MPI_FLOAT, plate.data(), sizes.data(),
              starts.data(), MPI_FLOAT, 0, ranks);
  return plate;
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  try {
    const vkcc::Device device = open_device();
    const std::vector<float> plate = simulate(device, MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0) {
      if (plate != simulate(device, MPI_COMM_SELF))
        throw std::runtime_error("the result differs from one rank's");
      std::cout << "the result equals one rank's\n";
    }
  } catch (const std::exception &error) {
    std::cerr << "error: " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
