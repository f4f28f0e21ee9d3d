// Replaces each element of a tall matrix by the sum of those above it, one column to a thread.

#define COLUMNS 4096

__global__ void running_sum(int *matrix, int rows) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * COLUMNS; i += COLUMNS) {
    int own = matrix[i];
    matrix[i] = sum;
    sum += own;
  }
}
