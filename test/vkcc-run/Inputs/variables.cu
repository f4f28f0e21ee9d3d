__device__ float table[2][3];

__global__ void bump(float *first) { *first = ++table[0][0]; }
