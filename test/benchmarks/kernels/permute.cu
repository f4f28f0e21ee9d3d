// Swaps the two middle axes of a tensor whose shape is known only at the launch.

__global__ void permute(const short *in, short *out, long rows, long columns, long depth, long n) {
  long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  long layer = i % depth, row = i / depth % rows;
  long column = i / depth / rows % columns, batch = i / depth / rows / columns;
  out[i] = in[((batch * rows + row) * columns + column) * depth + layer];
}
