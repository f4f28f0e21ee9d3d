// Addresses of the shared memory that is sized at launch, in aggregates and with alignments.
struct Span {
  int *data;
  int size;
};
struct Layout {
  Span dynamic, fixed;
  const char *name;
};
extern __shared__ int everywhere[];

// launch: in_aggregates; block=4 shared=32; i32[12] i32:3
__global__ void in_aggregates(int *out, int steps) {
  extern __shared__ int pool[];
  __shared__ int tile[4];
  const Layout layout = {{pool, 4}, {tile, 4}, "abc"};
  int *sides[2] = {everywhere, pool + 4};
  const int t = threadIdx.x;
  layout.dynamic.data[t] = t + 1;
  layout.fixed.data[t] = layout.name[t];
  __syncthreads();
  for (int s = 0; s < steps; ++s) {
    const int *from = sides[s & 1];
    sides[~s & 1][t] = from[t] + (t >= 1 << s ? from[t - (1 << s)] : 0);
    __syncthreads();
  }
  out[t] = pool[t];
  out[4 + t] = pool[4 + t];
  out[8 + t] = tile[3 - t];
}

// launch: aligned; block=1 shared=512; i32:1 u32[2]
__global__ void aligned(int pick, unsigned *out) {
  __shared__ char small[20];
  extern __shared__ __align__(256) char lines[];
  char *chosen = pick ? lines : small;
  chosen[pick] = 9;
  volatile size_t address = (size_t)chosen;
  out[0] = 1 + address % 256;
  out[1] = lines[1];
}
