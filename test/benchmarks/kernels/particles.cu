// Updates structs in place, one member after the other.

__global__ void particles(float *state, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int axis = 0; axis < 4; ++axis) {
    state[8 * i + axis] += dt * state[8 * i + 4 + axis];
    state[8 * i + 4 + axis] *= 0.5f;
  }
}
