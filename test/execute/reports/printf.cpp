// printf gives the host's text. Lines are compared in sorted order.
#include "../execute.hpp"

VKCC_KERNEL void print_numbers(const i32 *in) {
  const u32 i = vkcc::global_id(0);
  printf("%u: %d %#x %5hd %hhu %c %%\n", i, in[i], u32(in[i]), i16(in[i]), u8(in[i]), 'a' + i);
  printf("%u: %ld %llu %zu\n", i, in[i] * 0x10001L, 1ULL << (40 + i), sizeof(i64) * i);
  printf("%u: %f %.3e %g %*d|%-6.2f|\n", i, float(i) / 4, in[i] * 1e100, 0.1 * i, 6, 42, 2.5F);
}
TEST(print_numbers) { LAUNCH(print_numbers, 2, 5)(noise<i32>(10)); }

VKCC_KERNEL void print_strings(const char *text) {
  const u32 i = vkcc::global_id(0);
  const char own[] = {'n', char('0' + i), 0};
  printf("plain \"text\", caf\xc3\xa9\n");
  printf("%s %s %.2s %8s\n", i % 2 != 0 ? "odd" : "even", own, text, text + i);
  printf(i < 2 ? "small %u\n" : "large %x\n", i * 7);
}
TEST(print_strings) {
  char *text = zeros<char>(8);
  __builtin_memcpy(text, "buffer", 7);
  LAUNCH(print_strings, 1, 4)(text);
}
