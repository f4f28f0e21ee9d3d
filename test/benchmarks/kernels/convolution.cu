// A 7 × 7 filter in constant memory, with clamping at the edges.

#define RADIUS 3
#define WIDTH (2 * RADIUS + 1)

__constant__ float filter[WIDTH * WIDTH];

__global__ void convolution(const float *in, float *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  float sum = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; dy++) {
    int row = min(max(y + dy, 0), height - 1);
    for (int dx = -RADIUS; dx <= RADIUS; dx++) {
      int col = min(max(x + dx, 0), width - 1);
      sum += in[row * width + col] * filter[(dy + RADIUS) * WIDTH + dx + RADIUS];
    }
  }
  out[y * width + x] = sum;
}
