// <cstring>, <cctype> and <cstdlib>.
#include "../execute.hpp"

#include <cctype>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string_view>

namespace {
/// Up to seven letters of a small alphabet, so that matches are common.
struct Word {
  char text[24] = {};

  explicit Word(u32 bits) {
    for (u32 i = 0; i < bits % 8; ++i)
      text[i] = "ab\xe9,"[bits >> (3 + 2 * i) & 3];
  }
  long place(const void *found) const {
    return found != nullptr ? static_cast<const char *>(found) - text : -1;
  }
};

int sign(int order) { return (order > 0) - (order < 0); }
} // namespace

LANE_TEST(string_searches) {
  const Word a(lane[0]), b(lane[1] & ~4U);
  SAME(std::strlen(a.text), strnlen(a.text, 3), sign(std::strcmp(a.text, b.text)));
  SAME(sign(std::strncmp(a.text, b.text, 2)), sign(std::memcmp(a.text, b.text, lane[2] % 9)));
  SAME(a.place(std::strchr(a.text, b.text[0])), a.place(std::strrchr(a.text, b.text[0])));
  SAME(a.place(std::memchr(a.text, 0xe9, 5)), a.place(std::strstr(a.text, b.text)));
  SAME(a.place(std::strpbrk(a.text, b.text)), std::strspn(a.text, b.text));
  SAME(std::strcspn(a.text, b.text));
}

LANE_TEST(string_copies) {
  const Word a(lane[0]), b(lane[1]);
  Word joined(lane[2]), padded(lane[3]);
  std::strcpy(joined.text, a.text);
  std::strcat(joined.text, b.text);
  std::strncat(joined.text, a.text, lane[4] % 5);
  std::strncpy(padded.text, b.text, lane[5] % 9);
  SAME(joined, padded);
}

LANE_TEST(character_classes) {
  for (const int c : {int(lane.id), int(lane.id) + 128, -1}) {
    SAME(!std::isalnum(c), !std::isalpha(c), !std::isblank(c), !std::iscntrl(c), !std::isdigit(c));
    SAME(!std::isgraph(c), !std::islower(c), !std::isprint(c), !std::ispunct(c), !std::isspace(c));
    SAME(!std::isupper(c), !std::isxdigit(c), std::tolower(c), std::toupper(c));
  }
}

LANE_TEST(integer_functions) {
  const int a = lane.get<i32>(0) / 2, b = lane.get<i16>(1) | 1;
  const long c = lane.get<i64>(2) / 2;
  SAME(std::abs(a), std::labs(c), std::llabs(c), std::div(a, b), std::ldiv(c, b));
}

LANE_TEST(hashes_and_wide_strings) {
  const std::string_view text("the quick brown fox jumps", lane[0] % 25);
  SAME(std::hash<std::string_view>()(text), std::hash<float>()(lane.get<float>(1)));
  SAME(std::wstring_view(lane[2] % 2 != 0 ? L"three" : L"").size());
}
