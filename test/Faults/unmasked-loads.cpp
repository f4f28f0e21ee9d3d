// No lane follows the null pointer at the end of the list.
// REQUIRES: lavapipe26
// RUN: vkcc %s -o %t.spv
// RUN: head -c 16 /dev/zero > %t.list
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 1 -- raw:%t.list out:1
// RUN: %lavapipe26 %{run} > %t.with 2>&1 || true
// RUN: grep -F "sum = [0]" %t.with
// RUN: %lavapipe26 env VKCC_PROBES=unmasked-loads=0 %{run} > %t.without 2>&1 || true
// RUN: not grep -F "sum = [0]" %t.without
#include <vkcc/kernel.hpp>

struct Node {
  const Node *next;
  long value;
};

VKCC_KERNEL void k(const Node *first, long *sum) {
  long total = 0;
  for (const Node *node = first; node != nullptr; node = node->next)
    total += node->value;
  *sum = total;
}
