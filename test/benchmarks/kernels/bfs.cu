// One level of a breadth-first search, with a thread for each vertex.

__global__ void bfs(const int *edge_start, const int *edges, const int *levels, bool *next,
                    int level, int vertices) {
  int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < vertices && levels[v] == level) {
    for (int e = edge_start[v]; e < edge_start[v + 1]; e++) {
      int neighbour = edges[e];
      if (levels[neighbour] < 0)
        next[neighbour] = true;
    }
  }
}
