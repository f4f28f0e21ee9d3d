// Each thread takes the next place in a ring, from a counter that wraps round.

__global__ void tickets(unsigned *next, unsigned *ring, unsigned places) {
  atomicAdd(&ring[atomicInc(next, places - 1)], 1);
}
