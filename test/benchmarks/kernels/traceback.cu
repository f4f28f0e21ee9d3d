// Notes in a byte which neighbour gave each score, beside the scores in shared memory. Then it counts
// the turns on the way back.

__global__ void traceback(const int *first, int *turns) {
  constexpr int width = 256, rows = 32;
  __shared__ int space[width + rows * width / sizeof(int)];
  int *scores = space;
  char *from_left = reinterpret_cast<char *>(space + width);
  const int own = threadIdx.x, i = blockIdx.x * width + own;
  scores[own] = first[i];
  for (int row = 0; row < rows; ++row) {
    __syncthreads();
    const int left = scores[(own + width - 1) % width] - 1, above = scores[own];
    __syncthreads();
    scores[own] = max(left, above);
    from_left[row * width + own] = left > above;
  }
  __syncthreads();
  int column = own;
  for (int row = rows - 1; row >= 0; --row)
    column = (column + width - from_left[row * width + column]) % width;
  turns[i] = (own + width - column) % width;
}
