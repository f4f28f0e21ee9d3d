// Each thread walks a grid, and the bits of a random number choose its steps.

__global__ void trails(const unsigned *seeds, int *ends, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned state = seeds[i];
  int x = 0, y = 0;
  for (int step = 0; step < steps; ++step) {
    state = state * 1664525 + 1013904223;
    int ones = 0;
    for (unsigned bits = state >> 24; bits != 0; bits &= bits - 1)
      ++ones;
    switch (ones) {
    case 2:
      --x;
      break;
    case 3:
      ++y;
      break;
    case 4:
      ++x, --y;
      break;
    case 5:
      x -= 2;
      break;
    }
  }
  ends[i] = x * 4096 + y;
}
