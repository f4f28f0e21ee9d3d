// A field's name reaches NumPy in UTF-8, which takes version 3 of its format.
// RUN: vkcc %s -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 -- out:1:%t.npy
// RUN: od -An -j6 -N1 -tu1 %t.npy | grep -w 3
// RUN: grep -aF "[('pré', '<i4'), ('près', '<f4')]" %t.npy
// RUN: vkcc-run %t.spv --threads 1 -- inout:%t.npy
#include <vkcc/kernel.hpp>

struct Field {
  int pré;
  float près;
};

VKCC_KERNEL void set(Field *out) { *out = {1, 2}; }
