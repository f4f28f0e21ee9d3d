// Structs that the tests share with their kernels.
#pragma once

struct Particle {
  char tag;
  double position[2];
  long id;
  float mass;
};

struct View {
  const float *data;
  unsigned size;
};

/// Larger than any device's push constants.
struct Table {
  int values[1200];
};

struct Node {
  int value;
  const Node *next;
};
