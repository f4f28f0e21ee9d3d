// Pointers stored in buffers.
#include "../execute.hpp"

NOT_ON_BASELINE("descriptors cannot follow a pointer that is loaded from a buffer");

struct Tree {
  u32 key;
  Tree *children[2];
  const u8 *label;
};

VKCC_KERNEL void search_tree(const Tree *root, const u32 *keys, u32 *out) {
  const u32 i = vkcc::global_id(0);
  for (const Tree *node = root; node; node = node->children[keys[i] > node->key])
    out[i] = out[i] * 31 + node->label[i % 3];
}

VKCC_KERNEL void mirror_tree(Tree *nodes, const u8 *labels) {
  Tree &node = nodes[vkcc::global_id(0)];
  Tree *left = node.children[0];
  node.children[0] = node.children[1];
  node.children[1] = left;
  node.label = labels + (left ? left - nodes : 0);
}

TEST(linked_tree) {
  Tree *nodes = zeros<Tree>(20);
  const u32 *keys = noise<u32>(64);
  const u8 *labels = noise<u8>(32);
  Tree *root = nullptr;
  for (u32 i = 0; i < 20; ++i) {
    Tree **link = &root;
    while (*link)
      link = &(*link)->children[keys[i] > (*link)->key];
    *link = &nodes[i];
    nodes[i].key = keys[i];
    nodes[i].label = labels + i;
  }
  LAUNCH(search_tree, 1, 64)(root, keys, zeros<u32>(64));
  LAUNCH(mirror_tree, 1, 20)(nodes, labels);
  LAUNCH(search_tree, 1, 64)(root, keys, zeros<u32>(64));
}

VKCC_KERNEL void rows_by_pointer(u32 *const *rows) {
  rows[vkcc::local_id(1)][i32(vkcc::local_id(0)) - 2] += vkcc::local_id(1) + 1;
}
TEST(rows_by_pointer) {
  u32 **rows = zeros<u32 *>(3);
  for (u32 i = 0; i < 3; ++i)
    rows[i] = noise<u32>(8) + 2;
  LAUNCH(rows_by_pointer, 1, {8, 3})(rows);
}
