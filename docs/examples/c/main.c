/* Runs saxpy through the C API: saxpy-c saxpy.spv */
#include <vkcc/runtime.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4 };

static void check(vkcc_status status) {
  if (status != VKCC_SUCCESS) {
    fprintf(stderr, "error: %s\n", vkcc_last_error());
    exit(1);
  }
}

static vkcc_buffer *upload(vkcc_device *device, const float *values) {
  vkcc_buffer *buffer;
  check(vkcc_buffer_create(device, VKCC_TYPE_FLOAT, sizeof(float), COUNT, 0, &buffer));
  check(vkcc_buffer_write(NULL, buffer, 0, values, COUNT * sizeof(float)));
  return buffer;
}

int main(int argc, char **argv) {
  vkcc_module *module;
  const vkcc_kernel *saxpy;
  vkcc_device *device;
  check(vkcc_module_load((const char *const *)argv + 1, argc - 1, &module));
  check(vkcc_module_find_kernel(module, "saxpy", &saxpy));
  check(vkcc_device_create(NULL, &device));

  const float a = 2;
  const unsigned n = COUNT;
  float xs[COUNT] = {1, 2, 3, 4};
  float ys[COUNT] = {10, 20, 30, 40};
  vkcc_buffer *x = upload(device, xs);
  vkcc_buffer *y = upload(device, ys);

  const vkcc_grid grid = {.struct_size = sizeof grid, .kind = VKCC_GRID_THREADS, .size = {n, 1, 1}};
  const vkcc_arg args[] = {vkcc_arg_bytes(&a, sizeof a), vkcc_arg_buffer(x), vkcc_arg_buffer(y),
                           vkcc_arg_bytes(&n, sizeof n)};
  check(vkcc_launch(vkcc_device_get_queue(device), saxpy, &grid, args, 4));
  check(vkcc_buffer_read(NULL, y, 0, ys, sizeof ys));
  printf("y = %g %g %g %g\n", ys[0], ys[1], ys[2], ys[3]);

  vkcc_buffer_destroy(x);
  vkcc_buffer_destroy(y);
  vkcc_module_destroy(module);
  vkcc_device_destroy(device);
  return 0;
}
