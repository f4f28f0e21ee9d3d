// Escape times, one pixel for each thread.

__global__ void mandelbrot(int *out, int width, int height, int max_iterations) {
  int px = blockIdx.x * blockDim.x + threadIdx.x;
  int py = blockIdx.y * blockDim.y + threadIdx.y;
  if (px >= width || py >= height)
    return;
  float cx = -2.0f + 3.0f * px / width;
  float cy = -1.5f + 3.0f * py / height;
  float x = 0.0f, y = 0.0f;
  int i = 0;
  while (i < max_iterations && x * x + y * y <= 4.0f) {
    float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    i++;
  }
  out[py * width + px] = i;
}
