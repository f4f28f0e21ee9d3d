// Counts the keys of a search tree that lie in a range, with a stack in a local array. The children
// of node n are 2n and 2n + 1.

__global__ void tree_walk(const float *keys, int nodes, const float *lows, float width,
                          int *counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float low = lows[i], high = low + width;
  int stack[32], depth = 0, count = 0;
  stack[depth++] = 1;
  while (depth > 0) {
    int node = stack[--depth];
    float key = keys[node];
    count += low <= key && key < high;
    if (2 * node < nodes && low < key)
      stack[depth++] = 2 * node;
    if (2 * node < nodes && key < high)
      stack[depth++] = 2 * node + 1;
  }
  counts[i] = count;
}
