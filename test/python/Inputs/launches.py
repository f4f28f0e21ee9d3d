import os
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import vkcc

SOURCE = """
#include <vkcc/context.hpp>
#include <vkcc/group.hpp>
#include <complex>
using vkcc::global_id;
struct Body { float mass; int tag; };
VKCC_CONSTANT int offsets[2];
VKCC_KERNEL void saxpy(float a, const float *x, float *y, unsigned n) {
  if (global_id(0) < n) y[global_id(0)] += a * x[global_id(0)];
}
VKCC_KERNEL void weigh(Body *bodies, Body more, const float (*rows)[3], std::complex<double> *z) {
  bodies[1] = {bodies[1].mass + more.mass + rows[1][2], more.tag + offsets[1]};
  *z *= *z;
}
VKCC_KERNEL void chain(int *first, int *second, const int *absent) {
  first[2] = 7;
  second[1] = second[0] + !absent;
}
namespace grid {
VKCC_KERNEL void fill(vkcc::view<short> out, vkcc::local_accessor<int> tile) {
  out[global_id(1) * 4 + global_id(0)] = out.size() + tile.size();
}
}
VKCC_KERNEL void positive(const int *x) { assert(*x > 0); }
"""


class Launches(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.kernels = vkcc.compile(SOURCE)

    def test_numpy_arrays_hold_the_result(self):
        x, y = np.arange(100, dtype=np.float32), np.ones(100, np.float32)
        self.kernels.saxpy[2, 64](2.0, x, y, np.int64(99))
        self.assertEqual(y.tolist(), [*range(1, 199, 2), 1])

    def test_device_arrays_stay_on_the_device(self):
        x, y = vkcc.to_device(np.float32([[1, 2], [3, 4]]).T), vkcc.device_array(4, np.float32)
        for _ in range(300):
            self.kernels.saxpy[1, 4](1, x, y, 4)
        self.assertEqual(y.copy_to_host().tolist(), [300, 900, 600, 1200])

    def test_structs_and_variables(self):
        bodies = np.array([(1, 1), (2, 2)], [("mass", "f4"), ("tag", "i4")])
        z = np.array([1 + 2j])
        self.kernels.write_variable("offsets", [10, 20])
        self.kernels.weigh[1, 1](bodies, (0.5, 3), np.ones((2, 3), np.float32), z)
        self.assertEqual((bodies.tolist(), z[0]), ([(1, 1), (3.5, 23)], -3 + 4j))
        self.assertEqual(self.kernels.read_variable("offsets").tolist(), [10, 20])

    def test_arrays_that_overlap_share_memory(self):
        both = np.zeros(5, np.int32)
        self.kernels.chain[1, 1](both[:3], both[2:], None)
        self.assertEqual(both.tolist(), [0, 0, 7, 8, 0])

    def test_dimensions_views_and_extents(self):
        out = np.zeros((3, 4), np.int16)
        self.kernels["grid::fill"][(2, 3), [2, 1]](out, 5)
        self.assertTrue((out == 17).all())

    def test_cuda(self):
        source = "__global__ void k(long *x) { extern __shared__ int s[]; s[9] = 3; *x = s[9]; }"
        x = np.zeros(1, np.int64)
        vkcc.compile(source, language="cuda").k[1, 1, 0, 40](x)
        self.assertEqual(x[0], 3)

    def test_wrong_arguments(self):
        x = np.zeros(8, np.float32)
        fixed = np.broadcast_to(x, 8)
        saxpy, weigh = self.kernels.saxpy[1, 1], self.kernels.weigh[1, 1]
        bodies, z = np.zeros(2, [("mass", "f4"), ("tag", "i4")]), np.zeros(1, complex)
        swapped, rows = np.zeros(2, [("tag", "f4"), ("mass", "i4")]), np.zeros((2, 3), "f4")
        for error, words, call in [
            (TypeError, "'x'.*float32.*holds float64", lambda: saxpy(1, np.zeros(8), x, 8)),
            (TypeError, "'x'.*holds >f4", lambda: saxpy(1, x.astype(">f4"), x, 8)),
            (TypeError, "'x'.*holds complex64", lambda: saxpy(1, x.astype("c8"), x, 8)),
            (TypeError, "'x': it takes an array", lambda: saxpy(1, [1.0], x, 1)),
            (TypeError, "'a': it takes a number", lambda: saxpy(x, x, x, 8)),
            (TypeError, r"takes \(a, x, y, n\)", lambda: saxpy(1, x, x)),
            (ValueError, "'y'.*strides", lambda: saxpy(1, x, x[::2], 4)),
            (ValueError, "'y'.*read-only", lambda: saxpy(1, x, fixed, 4)),
            (vkcc.Error, "'n'", lambda: saxpy(1, x, x, -1)),
            (vkcc.Error, "'n'", lambda: saxpy(1, x, x, 1.5)),
            (ValueError, "'rows'.*shape", lambda: weigh(bodies, (1, 1), rows.reshape(3, 2), z)),
            (TypeError, "'bodies'", lambda: weigh(swapped, (1, 1), rows, z)),
            (TypeError, "'more'.*int32", lambda: weigh(bodies, (1, 1.5), rows, z)),
            (ValueError, "'more'.*fit", lambda: weigh(bodies, (1, 1 << 40), rows, z)),
            (ValueError, "workgroup", lambda: self.kernels.saxpy[1, 0]),
            (AttributeError, "no kernel 'other'", lambda: self.kernels.other),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                call()

    def test_failures(self):
        with self.assertRaisesRegex(vkcc.KernelError, r"source.cpp:\d+.*\*x > 0"):
            self.kernels.positive[1, 1](np.zeros(1, np.int32))
        with self.assertRaisesRegex(vkcc.CompileError, "^source.cpp:1:24: error: .*'missing'"):
            vkcc.compile("VKCC_KERNEL void k() { missing(); }")
        with self.assertRaisesRegex(vkcc.Error, "absent.spv"):
            vkcc.load("absent.spv")

    def test_the_cache_follows_headers(self):
        folder = Path("my é files")
        folder.mkdir(exist_ok=True)
        file = folder / "kernel.cu"
        file.write_text('#include "the value.h"\n__global__ void k(int *x) { *x = VALUE; }')
        x = np.zeros(1, np.int32)
        with mock.patch.dict(os.environ, VKCC_CACHE_DIR=os.path.abspath("cache")):
            for value in (1, 2):
                (folder / "the value.h").write_text(f"#define VALUE {value}")
                vkcc.compile(file)
                with mock.patch("subprocess.run", side_effect=AssertionError("not cached")):
                    vkcc.compile(file).k[1, 1](x)
                self.assertEqual(x[0], value)


unittest.main()
