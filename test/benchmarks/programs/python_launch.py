"""Prints what a launch on device arrays costs from Python, with Numba's CUDA and with vkcc."""

import time

import numpy as np
from numba import cuda

import vkcc


@cuda.jit
def saxpy(a, x, y, n):
    i = cuda.grid(1)
    if i < n:
        y[i] += a * x[i]


kernels = vkcc.compile(
    """
VKCC_KERNEL void saxpy(float a, const float *x, float *y, unsigned n) {
  if (const unsigned i = vkcc::global_id(0); i < n)
    y[i] += a * x[i];
}"""
)

for name, library, kernel in [("Numba", cuda, saxpy), ("vkcc", vkcc, kernels.saxpy)]:
    x, y = (library.to_device(np.full(256, value, np.float32)) for value in (1, 0))
    times = []
    for _ in range(5):
        start = time.perf_counter()
        for _ in range(2000):
            kernel[1, 256](2.0, x, y, 256)
        library.synchronize()
        times.append((time.perf_counter() - start) / 2000)
    assert (y.copy_to_host() == 20000).all()
    print(f"{name}: {min(times) * 1e6:.1f} us")
