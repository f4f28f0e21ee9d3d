// Each block finds the column of its row's largest element.

struct Best {
  float value;
  int column;
};

__device__ Best better(Best a, Best b) {
  return a.value > b.value || (a.value == b.value && a.column < b.column) ? a : b;
}

__global__ void arg_max(const float *matrix, int *columns_found, int columns) {
  __shared__ Best bests[256];
  const float *row = matrix + blockIdx.x * columns;
  Best best{row[0], 0};
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    best = better(best, {row[column], column});
  bests[threadIdx.x] = best;
  for (unsigned half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      bests[threadIdx.x] = better(bests[threadIdx.x], bests[threadIdx.x + half]);
  }
  if (threadIdx.x == 0)
    columns_found[blockIdx.x] = bests[0].column;
}
