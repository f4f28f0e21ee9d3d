// Each thread scores its 16 bytes against every row of weights, and keeps the best score.

__global__ void byte_scores(const int4 *inputs, const int4 *weights, int rows, int *best) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int4 own = inputs[i];
  int most = 0;
  for (int row = 0; row < rows; ++row) {
    const int4 w = weights[row];
    most = max(most,
               __dp4a(own.x, w.x, __dp4a(own.y, w.y, __dp4a(own.z, w.z, __dp4a(own.w, w.w, 0)))));
  }
  best[i] = most;
}
