// The frames of a recursive function hold narrowed values and objects.
// RUN: %{equals-host}
#include "Inputs/cases.hpp"

struct Step {
  long key;
  double share;
};

static Step descend(const Step &outer, long depth) {
  Step own = {outer.key - depth, outer.share / 2};
  if (depth == 0)
    return own;
  const unsigned long large = 4000000000UL + depth;
  const double kept = own.share * 3;
  const Step inner = descend(own, depth - 1);
  return {inner.key / 2 + own.key + long(large / 1000000000), inner.share + kept};
}

CASES {
  const Step result = descend({-1, 8}, n);
  SAME(result.key, result.share);
}
