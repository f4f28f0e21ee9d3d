#include "records.hpp"

#include <vkcc/kernel.hpp>

VKCC_KERNEL VKCC_WORKGROUP(1) void digits(const Node *node, int *out) {
  for (; node; node = node->next)
    *out = *out * 10 + node->value;
}
