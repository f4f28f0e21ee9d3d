// A seven-point stencil. Each thread walks up a column; the border is left alone.

__global__ void stencil3d(const float *in, float *out, float c0, float c1, int nx, int ny, int nz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1)
    return;
  size_t plane = (size_t)nx * ny;
  for (int z = 1; z < nz - 1; z++) {
    size_t i = z * plane + y * nx + x;
    out[i] = c0 * in[i] +
             c1 * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane]);
  }
}
