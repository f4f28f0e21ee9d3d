// Descriptors cannot follow a pointer from a buffer. Those in arguments and variables are fine.
// RUN: not vkcc %s --pointers=descriptor -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: vkcc %s --pointers=address -o %t.spv
#include <vkcc/kernel.hpp>

struct Node {
  Node *next;
  int value;
};

VKCC_KERNEL void follows(Node *node) { node->value = node->next->value; }
// CHECK: refuse-descriptor.cpp:[[@LINE-1]]:{{[0-9]+}}: error: a pointer that is loaded from a buffer cannot be followed with --pointers=descriptor; store an index instead

VKCC_KERNEL void by_value(Node node) { node.next->value = node.value; }

VKCC_KERNEL void local_table(int *a, int *b, int *c) {
  int *table[] = {a, b, c};
  *table[*a] = 1;
}

VKCC_KERNEL void only_copies(Node *nodes) { nodes[0] = nodes[1]; }
